#include "opencl/extensions.h"

#include "base/settings.h"
#include "runtime/runtime.h"
#include "runtime/source.h"

#define EXTENSION(name, traits) {{CL_MAKE_VERSION(1, 0, 0), #name}, traits}
#define FEATURE(name, traits) {{OPENCL_3_0, "__opencl_c_" #name}, IS_FEATURE | (traits)}

static const struct {
    cl_name_version name;
    unsigned traits;
} extensions[] = {
    EXTENSION(cl_khr_icd, OF_API),
    EXTENSION(cl_khr_create_command_queue, OF_API),
    EXTENSION(cl_khr_il_program, OF_API | NEEDS_TRANSLATOR),
    EXTENSION(cl_khr_spirv_no_integer_wrap_decoration, OF_API | NEEDS_TRANSLATOR),
    EXTENSION(cl_khr_spirv_linkonce_odr, OF_API | NEEDS_TRANSLATOR),
    EXTENSION(cl_khr_device_uuid, OF_API | NEEDS_CPU),
    EXTENSION(cl_khr_image2d_from_buffer, OF_API | NEEDS_CPU),
    EXTENSION(cl_intel_unified_shared_memory, OF_API | NEEDS_CPU),
    EXTENSION(cl_khr_byte_addressable_store, OF_LANGUAGE),
    EXTENSION(cl_khr_fp16, OF_LANGUAGE),
    EXTENSION(cl_khr_fp64, OF_LANGUAGE),
    EXTENSION(cl_khr_global_int32_base_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_global_int32_extended_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_local_int32_base_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_local_int32_extended_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_int64_base_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_int64_extended_atomics, OF_LANGUAGE),
    EXTENSION(cl_ext_float_atomics, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroups, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_ballot, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_clustered_reduce, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_extended_types, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_non_uniform_arithmetic, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_non_uniform_vote, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_rotate, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_shuffle, OF_LANGUAGE),
    EXTENSION(cl_khr_subgroup_shuffle_relative, OF_LANGUAGE),
    EXTENSION(cl_khr_3d_image_writes, OF_LANGUAGE | NEEDS_CPU),
    EXTENSION(cl_khr_depth_images, OF_LANGUAGE | NEEDS_CPU),
    EXTENSION(cl_intel_subgroups, OF_LANGUAGE | NEEDS_CPU | NOT_AS_GPU),
    EXTENSION(cl_intel_required_subgroup_size, OF_LANGUAGE | NEEDS_CPU | NOT_AS_GPU),
    {{CL_MAKE_VERSION(2, 0, 0), "cl_khr_integer_dot_product"}, OF_LANGUAGE},
    {{CL_MAKE_VERSION(0, 9, 8), "cl_khr_command_buffer"}, OF_API},
    FEATURE(atomic_order_acq_rel, 0),
    FEATURE(atomic_order_seq_cst, 0),
    FEATURE(atomic_scope_all_devices, 0),
    FEATURE(atomic_scope_device, 0),
    FEATURE(fp64, 0),
    FEATURE(generic_address_space, 0),
    FEATURE(int64, 0),
    FEATURE(program_scope_global_variables, 0),
    FEATURE(subgroups, 0),
    FEATURE(work_group_collective_functions, 0),
    FEATURE(integer_dot_product_input_4x8bit, 0),
    FEATURE(integer_dot_product_input_4x8bit_packed, 0),
    FEATURE(ext_fp32_global_atomic_add, 0),
    FEATURE(ext_fp32_global_atomic_min_max, 0),
    FEATURE(ext_fp32_local_atomic_add, 0),
    FEATURE(ext_fp32_local_atomic_min_max, 0),
    FEATURE(ext_fp64_global_atomic_add, 0),
    FEATURE(ext_fp64_global_atomic_min_max, 0),
    FEATURE(ext_fp64_local_atomic_add, 0),
    FEATURE(ext_fp64_local_atomic_min_max, 0),
    FEATURE(images, NEEDS_CPU),
    FEATURE(read_write_images, NEEDS_CPU),
    FEATURE(3d_image_writes, NEEDS_CPU),
};

_Static_assert(COUNT_OF(extensions) <= MOST_EXTENSIONS, "callers have room for all");

size_t list_extensions(unsigned traits, cl_name_version list[MOST_EXTENSIONS])
{
    bool poses_as_gpu = heddle_settings_get(&(struct heddle_error){0})->opencl_type == HEDDLE_OPENCL_GPU;
    bool is_cpu = heddle_device_describe(heddle_device_at(0))->kind == HEDDLE_DEVICE_CPU;
    unsigned unmet = (is_cpu ? 0 : NEEDS_CPU) | (heddle_spirv_translator() ? 0 : NEEDS_TRANSLATOR) |
                     (poses_as_gpu ? NOT_AS_GPU : 0);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].traits & traits && !(extensions[i].traits & unmet))
            list[count++] = extensions[i].name;
    return count;
}
