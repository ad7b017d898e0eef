/* The class of a site in a C++ member function, read from the compiler's text for that function. */
#ifndef PLG_CLASS_NAME_H
#define PLG_CLASS_NAME_H

#include "text/slice.h"

#include <paramlog/detail/abi.h>

#define PLG_CLASS_NAME_MAX 256

/* Such as nn::Conv, in `room`: with its namespaces, and without template arguments, which each
 * compiler spells in its own way. Empty for any other function, a lambda included. */
struct plg_slice plg_class_name(const struct paramlog_site_ *site, char room[PLG_CLASS_NAME_MAX]);

#endif
