// Needleman-Wunsch scores of two sequences of n letters. A launch fills one anti-diagonal
// of tiles, and a work-group sweeps the anti-diagonals of its tile in local memory.
#define TILE 16
#define LETTERS 20

int score_at(__global const int *scores, int row, int column, int gap, int n)
{
    return row < 0 || column < 0 ? -gap * (row + column + 2) : scores[row * n + column];
}

__kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void
align(__global int *scores, __global const uchar *down, __global const uchar *across,
      __constant char *similarity, int gap, int diagonal, int n)
{
    __local int tile[TILE + 1][TILE + 1], match[TILE][TILE];
    index_t lid = get_local_id(0);
    int tile_column = max(0, diagonal - n / TILE + 1) + get_group_id(0);
    int left = tile_column * TILE, top = (diagonal - tile_column) * TILE;

    uchar letter = across[left + lid];
    for (int y = 0; y < TILE; y++)
        /* NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): these are signed numbers */
        match[y][lid] = similarity[down[top + y] * LETTERS + letter];
    tile[0][lid + 1] = score_at(scores, top - 1, left + lid, gap, n);
    tile[lid + 1][0] = score_at(scores, top + lid, left - 1, gap, n);
    if (lid == 0)
        tile[0][0] = score_at(scores, top - 1, left - 1, gap, n);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < 2 * TILE - 1; step++) {
        int y = step - lid;
        if (y >= 0 && y < TILE)
            tile[y + 1][lid + 1] =
                max(tile[y][lid] + match[y][lid], max(tile[y][lid + 1], tile[y + 1][lid]) - gap);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int y = 0; y < TILE; y++)
        scores[(top + y) * n + left + lid] = tile[y + 1][lid + 1];
}
