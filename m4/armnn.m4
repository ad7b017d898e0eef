dnl The Arm NN example. Arm NN has no pkg-config file, and later releases add a convolution in
dnl another way, so the check makes the example's own call. Building it runs paramlog describe.
AC_ARG_WITH([armnn], [AS_HELP_STRING([--without-armnn], [build without the Arm NN example])],
  [], [with_armnn=auto])
pl_armnn=no
pl_armnn_needs="Arm NN 20.08 (Debian 12: libarmnn-dev)"
AS_IF([test "$with_armnn" = no], [],
  [test -n "$HAVE_LIBDW_TRUE"], [pl_armnn_needs=libdw],
  [test "$cross_compiling" = yes], [pl_armnn_needs="a native build"],
  [AC_MSG_CHECKING([for Arm NN])
   AC_LANG_PUSH([C++])
   pl_saved_libs=$LIBS
   LIBS="-larmnn $LIBS"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <armnn/INetwork.hpp>
       #include <armnn/Descriptors.hpp>]], [[
       armnn::INetwork::Create()->AddConvolution2dLayer({}, armnn::ConstTensor(),
                                                        armnn::EmptyOptional(), "");]])],
     [pl_armnn=yes])
   LIBS=$pl_saved_libs
   AC_LANG_POP([C++])
   AC_MSG_RESULT([$pl_armnn])])
AS_IF([test "$with_armnn$pl_armnn" = yesno],
  [AC_MSG_ERROR([--with-armnn: the example needs $pl_armnn_needs])])
PL_FEATURE([ARMNN], [$pl_armnn], [$pl_armnn_needs], [the Arm NN example])
