// Device code alone, which no symbol of the host's would draw out of an archive.
__constant__ int factor = 1;

__device__ int scale(int x)
{
    return factor * x;
}
