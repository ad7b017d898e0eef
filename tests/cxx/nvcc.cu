// Compiled by nvcc.sh. Only the host's side runs.
#include <map>
#include <ostream>
#include <paramlog/check.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>
#include <string>
#include <tuple>
#include <vector>

enum class rounding { up, down };
#define PARAMLOG_ENUM rounding, rounding::up, rounding::down
#include <paramlog/describe.h>

struct tile {
    int rows;
    unsigned stages : 3;
    rounding how;
    int area() const
    {
        return rows * rows;
    }
};
#define PARAMLOG_STRUCT tile, rows, stages, how, area()
#include <paramlog/describe.h>

__host__ __device__ inline int twice(int n)
{
    return 2 * n;
}

template <class T> __host__ __device__ int anywhere(const T *dims, int rank, const tile &t)
{
    PARAMLOG_SCOPE(PARAMLOG_SHAPE(dims, rank), t);
    PARAMLOG_SCOPE(PARAMLOG_OUT(rank), PARAMLOG_OUT(PARAMLOG_TENSOR(dims, rank)));
    PARAMLOG(t, PARAMLOG_SHAPE(dims, 2), PARAMLOG_TENSOR(dims, 1, rank));
    PARAMLOG_ONCE(PARAMLOG_DEBUG, rank);
    PARAMLOG_EVERY(PARAMLOG_DEBUG, 2, rank);
    PARAMLOG_EVERY_MS(PARAMLOG_DEBUG, 2, PARAMLOG_HEX(rank));
    PARAMLOG_PRINTF(PARAMLOG_DEBUG, "%d", rank);
    const bool fits = PARAMLOG_CHECK(rank > 0) && PARAMLOG_CHECK_LE(rank, 4U) &&
                      PARAMLOG_CHECK_NOT_NULL(dims) && PARAMLOG_CHECK_ONE_OF(rank, (1, 2));
    return fits ? PARAMLOG_CALL(twice, rank) : 0;
}

__global__ void kernel(int *dims, tile t)
{
    PARAMLOG(threadIdx.x, t);
    dims[0] = anywhere(dims, 2, t);
}

namespace nn
{
enum class mode { fast };
inline std::ostream &operator<<(std::ostream &out, mode)
{
    return out << "FAST";
}
template <class T> struct box {
    T value;
};
#define PARAMLOG_TEMPLATE class T
#define PARAMLOG_STRUCT box<T>, value
#include <paramlog/describe.h>

struct conv : box<std::map<int, std::tuple<mode>>> {
    void configure(const paramlog_tensor *input, const std::vector<std::string> &names)
    {
        PARAMLOG(input, names);
        value[1] = {};
        PARAMLOG(this);
        PARAMLOG_STATS(input);
        (void)(PARAMLOG_CHECK_SAME_SHAPE(input, input) && PARAMLOG_CHECK_EQ(names[0], "a"));
    }
};
} // namespace nn

int main()
{
    const float data[] = {1, 3};
    paramlog_tensor input = {};
    input.info.rank = 1;
    input.info.shape[0] = 2;
    input.info.dtype = PARAMLOG_F32;
    input.data = data;
    nn::conv().configure(&input, {"a"});
    const int dims[] = {2, 3};
    paramlog_flush();
    return anywhere(dims, 2, tile{8, 5, rounding::down}) == 4 ? 0 : 1;
}
