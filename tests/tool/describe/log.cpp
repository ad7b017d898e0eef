// Logs through the header that -include gives.
#include "classes.hpp"

#include <paramlog.h>

int main()
{
    net::ops::Conv conv{};
    conv.id = 1;
    conv.rank = 4;
    conv.pool = net::Pool::average;
    conv.padding = net::VALID;
    conv.mode = net::ops::Conv::Mode::winograd;
    conv.stride = {{2, 3}};
    conv.sizes[0].width = 5;
    conv.name = reinterpret_cast<const char *>(16);
    PARAMLOG(conv);
}
