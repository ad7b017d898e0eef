// C++ types that are hard to describe.
#ifndef CLASSES_HPP
#define CLASSES_HPP

#include <array>
#include <utility>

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

class Named
{
    const char *m_Name = "pool";
    int hidden_ = 1;

  public:
    const char *GetName() const
    {
        return m_Name;
    }
    int hidden() const
    {
        return hidden_;
    }
};

class Window : public Named
{
    Size _size = {3};
    Pool _pool = Pool::average;
    int _uses = 0;

  public:
    std::pair<int, Padding> padded = {1, VALID};
    std::pair<int, const char *> labelled = {};
    const Size &size() const
    {
        return _size;
    }
    Size &size()
    {
        return _size;
    }
    Pool get_pool() const
    {
        return _pool;
    }
    int area() const
    {
        return _size.width * _size.width;
    }
    int uses()
    {
        return _uses++;
    }
    int hidden(int n) const
    {
        return n;
    }
};

int borrow(const Borrower &borrower);
} // namespace net

#endif
