# One non-recursive Makefile. Each directory adds to these lists from its own local.am.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/src -D_GNU_SOURCE -DPARAMLOG_ENABLED=1
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
AM_CXXFLAGS = -std=c++17 -pthread $(WARNINGS)

# The examples follow --enable-logging, as a program built with paramlog.pc does.
if LOGGING
EXAMPLE_CPPFLAGS = -I$(srcdir)/include -DPARAMLOG_ENABLED=1
EXAMPLE_LIBS = libparamlog.la
else
EXAMPLE_CPPFLAGS = -I$(srcdir)/include
EXAMPLE_LIBS =
endif

detaildir = $(pkgincludedir)/detail
pkgconfig_DATA = paramlog.pc paramlog-on.pc paramlog-off.pc
pkginclude_HEADERS =
detail_HEADERS =
bin_PROGRAMS =
noinst_PROGRAMS =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = README.md COPYING ChangeLog docs

include include/local.am
include include/paramlog/local.am
include src/local.am
include src/float/local.am
include src/tensor/local.am
include src/cli/local.am
include examples/network/local.am
include examples/xnnpack/local.am
include bench/local.am
include tests/support/local.am
include tests/core/local.am
include tests/failures/local.am
include tests/arguments/local.am
include tests/recorder/local.am
include tests/docs/local.am
include tests/float/local.am
include tests/types/local.am
include tests/checks/local.am
include tests/cxx/local.am
include tests/values/local.am
include tests/cli/local.am
include tests/build/local.am
