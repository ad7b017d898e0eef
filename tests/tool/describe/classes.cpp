// The library whose debug information is read.
#include "classes.hpp"

int net::ops::Conv::run(Size size) const
{
    return secret + size.width;
}

net::Borrower::Borrower(const Size &lent) : size(lent), names(), count(2), guarded(0) {}

net::ops::Conv conv;
net::Window window; // NOLINT(cert-err58-cpp): it is never run

int net::borrow(const Borrower &borrower)
{
    return borrower.count;
}
