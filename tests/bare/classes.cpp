// C++ as firmware has it, with no exceptions, RTTI or libstdc++, for comparison with the host.
#include <array>
#include <optional>
#include <paramlog.h>
#include <paramlog/pad_stride.h>
#include <string_view>

namespace nn
{
template <typename T> struct Conv {
    void configure(std::string_view name, const paramlog_pad_stride_info &info,
                   std::optional<T> bias, const std::array<int, 2> &kernel)
    {
        PARAMLOG_SCOPE(name);
        PARAMLOG(info, bias, kernel);
    }
};
} // namespace nn

int main()
{
    nn::Conv<float>().configure("c1", PARAMLOG_PAD_STRIDE_INFO_DEFAULT, 0.5F, {3, 3});
}
