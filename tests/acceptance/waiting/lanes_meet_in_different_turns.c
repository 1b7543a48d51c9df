// Each lane searches for its key and votes, under the full mask, in the turn of the loop in which it finds
// it. Since sm_70 a vote waits for all the lanes of its mask, whichever turn they are in.
#include <ompx.h>
#include <stdio.h>

static int bad;
static void expect(const char *what, int i, long got, long want)
{
    if (got != want && bad++ < 8)
        printf("%s[%d] = %ld, want %ld\n", what, i, got, want);
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned votes[32];
    int turns = 3 + argc;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(from : votes)
    {
        int t = ompx_thread_id_x();
        for (int turn = 0; turn < turns; turn++)
            if (turn == t % 4)
                votes[t] = ompx_ballot_sync(0xffffffff, t < 20);
    }
    for (int t = 0; t < 32; t++)
        expect("votes", t, votes[t], 0xfffff);
    return bad != 0;
}
