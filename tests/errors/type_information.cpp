// Would find the two types equal.
#include <typeinfo>

int main()
{
    bool are_equal = false;
#pragma omp target map(are_equal)
    are_equal = typeid(int) == typeid(double);
    return are_equal ? 2 : 0;
}
