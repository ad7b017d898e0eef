/* Logs whether it is set-uid. With an argument, it first opens that data file. */
#include <fcntl.h>
#include <paramlog.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const int data = argc > 1 ? open(argv[1], O_WRONLY | O_CREAT, 0600) : -1;
    const int set_uid = getuid() != geteuid();
    PARAMLOG(set_uid);
    return argc > 1 && data != STDERR_FILENO;
}
