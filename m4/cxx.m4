dnl Only tests need a C++ compiler.
AC_CACHE_CHECK([whether $CXX builds C++17 programs], [pl_cv_cxx17], [
  AC_LANG_PUSH([C++])
  pl_saved_flags=$CXXFLAGS
  CXXFLAGS="-std=c++17 $CXXFLAGS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <optional>]], [[return std::optional<int>().has_value();]])],
    [pl_cv_cxx17=yes], [pl_cv_cxx17=no])
  CXXFLAGS=$pl_saved_flags
  AC_LANG_POP([C++])])
PL_FEATURE([CXX17], [$pl_cv_cxx17], [a C++17 compiler], [the C++ tests])
