/* Heddle builds without the translator's headers, and the layout of its options differs between its releases.
 * So this uses the entry that takes no options. */
#include "compiler/spirv/translator.h"

#include <dlfcn.h>
#include <fstream>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

extern "C" {
#include "compiler/support/failure.h"
}

namespace
{

void *translator;
bool has_chosen_built_ins;

template <typename Function> Function *find(const char *symbol)
{
    void *function = dlsym(translator, symbol);
    if (!function)
        compiler_fail("the translator of SPIR-V is not one that Heddle knows (%s).", dlerror());
    return reinterpret_cast<Function *>(function);
}

} // namespace

/* NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): the names are the translator's */
namespace SPIRV
{

enum class BIsRepresentation : uint32_t { OpenCL12, OpenCL20 };

/* The translator calls this in place of its own. By default it asks for OpenCL C 1.2, whose atomics have no
 * order. */
__attribute__((visibility("default"))) void addSPIRVBIsLoweringPass(llvm::ModulePassManager &passes,
                                                                    BIsRepresentation);

void addSPIRVBIsLoweringPass(llvm::ModulePassManager &passes, BIsRepresentation)
{
    has_chosen_built_ins = true;
    find<decltype(addSPIRVBIsLoweringPass)>(
        "_ZN5SPIRV23addSPIRVBIsLoweringPassERN4llvm11PassManagerINS0_6ModuleENS0_15AnalysisManagerIS2_"
        "JEEEJEEENS_17BIsRepresentationE")(passes, BIsRepresentation::OpenCL20);
}

} // namespace SPIRV
/* NOLINTEND(readability-identifier-naming,misc-use-internal-linkage) */

LLVMModuleRef translate_spirv(LLVMContextRef context, const char *library, const char *path)
{
    translator = dlopen(library, RTLD_NOW);
    if (!translator)
        compiler_fail("the translator of SPIR-V does not load (%s).", dlerror());
    auto *read = find<bool(llvm::LLVMContext &, std::istream &, llvm::Module *&, std::string &)>(
        "_ZN4llvm9readSpirvERNS_11LLVMContextERSiRPNS_6ModuleERNSt7__cxx1112basic_stringIcSt11char_"
        "traitsIcESaIcEEE");
    std::ifstream file(path, std::ios::binary);
    llvm::Module *module = nullptr;
    std::string problem;
    if (!read(*llvm::unwrap(context), file, module, problem))
        compiler_fail("the SPIR-V is damaged, or has what the translator lacks (%s).", problem.c_str());
    if (!has_chosen_built_ins)
        compiler_fail("%s is linked in a way that Heddle cannot use. Take conda-forge's.", library);
    return llvm::wrap(module);
}
