#include "runtime/registry.h"

struct plg_lock plg_registry_lock;
struct plg_settings plg_settings;
