#include "runtime/pointers.h"

atomic_bool plg_checks_pointers;
