/* Program binaries. Applications store these, so every later release has to read each version. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "opencl/binary.h"

enum { FORMAT_VERSION = 1 };
static const char magic[8] = {'H', 'e', 'd', 'd', 'l', 'e', 'C', 'L'};

/* Little-endian, and followed by the bitcode. */
struct header {
    char magic[8];
    uint32_t version;
    uint32_t type; /* a cl_program_binary_type */
    uint64_t bitcode_bytes;
    uint64_t bitcode_hash; /* XXH3, 64 bits */
};

size_t binary_size(const struct build *build)
{
    return build->bitcode ? sizeof(struct header) + build->bytes : 0;
}

void binary_write(const struct build *build, unsigned char *binary)
{
    struct header header = {
        {0}, FORMAT_VERSION, build->type, build->bytes, XXH3_64bits(build->bitcode, build->bytes)};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(mempcpy(binary, &header, sizeof header), build->bitcode, build->bytes);
}

cl_int binary_read(const unsigned char *binary, size_t bytes, struct build *build)
{
    struct header header;
    REQUIRE(bytes >= sizeof header && memcmp(binary, magic, sizeof magic) == 0, CL_INVALID_BINARY,
            "the binary is not one of Heddle's. Build the program from source.");
    memcpy(&header, binary, sizeof header);
    REQUIRE(header.version == FORMAT_VERSION, CL_INVALID_BINARY,
            "the binary has format %u, and this Heddle reads %d. Use a newer one.", header.version,
            FORMAT_VERSION);
    const unsigned char *bitcode = binary + sizeof header;
    bool has_type = header.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                    header.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                    header.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    /* Bytes after the end do no harm, and programs that read files as text often add one. */
    REQUIRE(has_type && header.bitcode_bytes > 0 && header.bitcode_bytes <= bytes - sizeof header &&
                XXH3_64bits(bitcode, header.bitcode_bytes) == header.bitcode_hash,
            CL_INVALID_BINARY, "the binary is damaged or cut short. Build the program from source.");
    build->bitcode = malloc(header.bitcode_bytes);
    REQUIRE_MEMORY(build->bitcode);
    memcpy(build->bitcode, bitcode, header.bitcode_bytes);
    build->bytes = header.bitcode_bytes;
    build->type = header.type;
    return CL_SUCCESS;
}
