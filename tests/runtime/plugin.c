/* With numbered.c, a plug-in. It is built to use libparamlog.so, and with a copy of its own. */
#include "support/scenario.h"

__attribute__((constructor(101))) static void on_load(void)
{
    log_lines(shared->step, 1);
}

__attribute__((destructor(101))) static void on_unload(void)
{
    log_lines(shared->step, 1);
}
