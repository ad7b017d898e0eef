/* Memory straight from the kernel. */
#include "os/os.h"

#if PLG_OS_UNIX
#include <sys/mman.h>

void *plg_os_map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void plg_os_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}
#endif
