// A default mapper applies to every base, member and element of its type, in every directive.
#include "expect.h"

namespace shapes
{
struct row {
    int *cells;
    int count, kept;
};
#pragma omp declare mapper(row r) map(r.count, r.cells, r.cells[0 : r.count]) map(to : r.kept)
#pragma omp declare mapper(first : row r) map(r.cells, r.cells[0 : 1])
} // namespace shapes

namespace
{

using shapes::row;

struct tag {
    long id;
};

struct derived : tag, row {
    int added[40];
};

struct sheet {
    int id;
    row rows[2][2];
    derived last;
};

struct book {
    sheet *sheets;
    row index;
};
#pragma omp declare mapper(book b) map(b, b.sheets[0 : 2])

int cells[12][2];

void fill(sheet &s, int first)
{
    s = {};
    for (int i = 0; i < 4; i++)
        s.rows[i / 2][i % 2] = {cells[first + i], 2, 0};
    static_cast<row &>(s.last) = {cells[first + 4], 2, 0};
}

void touch(sheet &s)
{
    s.id++, s.last.id++, s.last.added[39]++, s.last.cells[1]++, s.last.kept++, s.rows[1][0].cells[1]++;
}

void expect_touched(const sheet &s, int times)
{
    const long got[] = {
        s.id, s.last.id, s.last.added[39], s.last.cells[1], s.rows[1][0].cells[1], s.last.kept + times};
    for (int i = 0; i < 6; i++)
        expect("touched", 10 * times + i, got[i], times);
}

void nested()
{
    sheet sheets[2];
    fill(sheets[0], 0), fill(sheets[1], 5);
    sheet &one = sheets[1];
    int count = 2, unrelated = 0;
#pragma omp target
    touch(one);
    expect_touched(one, 1);
#pragma omp target enter data map(to : unrelated, sheets[0 : count])
#pragma omp target map(alloc : sheets)
    touch(sheets[1]);
    expect_touched(one, 1);
#pragma omp target update from(sheets[1 : 1 : count])
    expect_touched(one, 2);
#pragma omp target map(alloc : one)
    touch(one);
#pragma omp target exit data map(from : unrelated, sheets)
    expect_touched(one, 3);

    book whole = {sheets, {cells[10], 2, 0}};
#pragma omp target data map(whole)
    {
#pragma omp target
        touch(whole.sheets[1]), whole.index.cells[0] = 7;
        expect_equal(cells[10][0], 0);
    }
    expect_touched(one, 4);
    expect_equal(cells[10][0], 7);
}

void chosen_and_local()
{
    derived d = {{1}, {cells[11], 2, 0}, {}};
#pragma omp target data map(mapper(shapes::first), tofrom : d)
    {
#pragma omp target map(alloc : d.added, d.cells)
        d.cells[0] = d.added[20] = 3;
        cells[11][1] = 4;
    }
    expect_equal(100 * cells[11][0] + 10 * cells[11][1] + d.added[20], 343);

    struct list {
        int *items;
    };
#pragma omp declare mapper(list l) map(l, l.items[0 : 2])
    struct {
        int x, y;
    } plain = {1, 2};
    struct {
        char flag;
        list items;
    } holder = {0, {cells[11]}};
#pragma omp target data map(plain.x, holder, plain.y)
    {
#pragma omp target map(plain.x, plain.y, holder)
        holder.items.items[1] += plain.x + plain.y;
        expect_equal(cells[11][1], 4);
    }
    expect_equal(cells[11][1], 7);
}

} // namespace

int main()
{
    nested();
    chosen_and_local();
    return expect_status();
}
