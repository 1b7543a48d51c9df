// Every thread moves money between two accounts under their two locks, taken in order. Lanes of one warp wait
// for each other's locks, which independent thread scheduling (Volta and later) allows.
#include "patience.h"

constexpr int ACCOUNTS = 8, BLOCKS = 2, THREADS = 64;
struct Account {
    int lock, balance, transfers;
};
__host__ __device__ int payer(int i)
{
    return mix(i) % ACCOUNTS;
}
__host__ __device__ int payee(int i)
{
    return (payer(i) + 1 + i % (ACCOUNTS - 1)) % ACCOUNTS;
}

__device__ void lock(Account &account, const Patience &patience)
{
    while (atomicCAS(&account.lock, 0, 1) != 0 && patience.lasts()) {
    }
    __threadfence();
}
__device__ void unlock(Account &account)
{
    __threadfence();
    atomicExch(&account.lock, 0);
}

__global__ void transfer(Account *accounts)
{
    Patience patience;
    int i = blockIdx.x * THREADS + threadIdx.x, from = payer(i), to = payee(i);
    lock(accounts[min(from, to)], patience);
    lock(accounts[max(from, to)], patience);
    volatile Account *held = accounts;
    held[from].balance -= i;
    held[to].balance += i;
    held[from].transfers += 1;
    unlock(accounts[from]);
    unlock(accounts[to]);
}

int main()
{
    Account *accounts = device_zeros<Account>(ACCOUNTS), want[ACCOUNTS] = {};
    transfer<<<BLOCKS, THREADS>>>(accounts);
    for (int i = 0; i < BLOCKS * THREADS; i++)
        want[payer(i)].balance -= i, want[payee(i)].balance += i, want[payer(i)].transfers++;
    auto got = to_host(accounts, ACCOUNTS);
    for (int a = 0; a < ACCOUNTS; a++) {
        expect("lock", a, got[a].lock, 0);
        expect("balance", a, got[a].balance, want[a].balance);
        expect("transfers", a, got[a].transfers, want[a].transfers);
    }
    expect_no_wait_gave_up();
    return bad != 0;
}
