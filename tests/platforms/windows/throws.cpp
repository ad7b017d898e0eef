/* A C++ program that logs on a std::thread, and ends with an exception that no one catches. It is
 * compiled with windows.h first, for all its macros. */
#include <paramlog.h>
#include <paramlog/check.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

int main() // NOLINT(bugprone-exception-escape): that is the test
{
    const std::vector<long long> shape{1, 1LL << 40};
    const std::string name = "é";
    std::thread([&] { PARAMLOG(shape, name); }).join();
    for (int n = 0; n < 2000; n++) {
        PARAMLOG(n);
    }
    PARAMLOG_SCOPE("last");
    throw std::runtime_error("uncaught");
}
