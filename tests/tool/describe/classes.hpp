// C++ types that are hard to describe.
#ifndef CLASSES_HPP
#define CLASSES_HPP

#include <array>

namespace net
{
enum class Pool : unsigned char { max, average };
enum Padding { SAME, VALID };

template <class T, int N> struct Vec {
    T items[N];
};

struct Size {
    int width;
};

struct Base {
    int id;
    int rank;
};

namespace ops
{
class Conv : public Base
{
    int secret = 0;

  public:
    enum class Mode { direct, winograd };
    static int instances;
    int rank;
    Pool pool;
    Padding padding;
    Mode mode;
    Vec<short, 2> stride;
    std::array<Size, 1> sizes;
    const char *name;
    int run(Size size) const;
};
} // namespace ops

struct Borrower {
    explicit Borrower(const Size &lent);
    const Size &size;
    std::array<const char *, 2> names;
    int count;

  protected:
    int guarded;
};

int borrow(const Borrower &borrower);
} // namespace net

#endif
