# The Debian package, which `make package` writes into the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU in software, for CUDA, HIP, OpenCL and OpenMP offload")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Heddle runs GPU code unchanged on the CPU's vector lanes, with a GPU's\nsemantics, and finds its races and mapping bugs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)

# dpkg-shlibdeps finds the libraries. These are the programs that Heddle runs, and what they link with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(llvm ${HEDDLE_LLVM_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${llvm}, clang-tools-${llvm}, lld-${llvm}, llvm-${llvm}, libomp-${llvm}-dev, libsleef3, ocl-icd-libopencl1")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "flang-22, libthrust-dev, ocl-icd-opencl-dev, bash-completion")

file(WRITE ${PROJECT_BINARY_DIR}/debian/conffiles "/etc/OpenCL/vendors/heddle.icd\n")
file(WRITE ${PROJECT_BINARY_DIR}/debian/triggers "activate-noawait ldconfig\n")
# Without these, CPack writes scripts that run ldconfig themselves, which Debian's policy leaves to the trigger.
foreach(script postinst postrm)
  file(WRITE ${PROJECT_BINARY_DIR}/debian/${script} "#!/bin/sh\n")
endforeach()
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# The OpenCL registration lies outside the prefix, and names the driver by its final path.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
