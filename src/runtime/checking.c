#include "runtime/checking.h"

#include "check/check.h"
#include "check/host/commands.h"

bool heddle_is_checking(void)
{
    return check_has_started;
}

void heddle_check_front_end(enum heddle_language language, bool shares_host_memory)
{
    if (!check_has_started)
        return;
    check_lock();
    check_front_end(language, shares_host_memory);
    check_unlock();
}

void heddle_check_follow(uint64_t earlier)
{
    if (check_has_started)
        command_follow(earlier);
}

void heddle_check_join(uint64_t number)
{
    if (check_has_started)
        command_join(number ? number : running_stamp().number);
}

void heddle_check_expect_overlap(void)
{
    if (check_has_started)
        expect_overlap();
}

void heddle_check_access(const void *address, size_t bytes, bool writes)
{
    if (!check_has_started || bytes == 0)
        return;
    check_lock();
    check_command_access(address, bytes, writes);
    check_unlock();
}

void heddle_check_directive(const char *place)
{
    if (check_has_started)
        check_directive(place);
}
