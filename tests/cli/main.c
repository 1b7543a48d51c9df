int square_on_device(int x);

int main(void)
{
    return square_on_device(7) != 49;
}
