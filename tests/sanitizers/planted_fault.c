/* Commits the fault that its argument names, for catch_faults. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    const char *fault = arguments[count - 1];
    /* Hidden from the compiler, which would otherwise remove the faults or warn of them. */
    void *(*volatile allocate)(size_t) = malloc;
    volatile int number = INT_MAX;
    volatile double huge = 1e100;

    /* Several, since a stale pointer to the last may be left in a register. */
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc)
    for (int i = 0; strcmp(fault, "leak") == 0 && i < 10; i++) allocate(1);
    char *bytes = allocate((size_t)count);
    if (bytes && strcmp(fault, "overflow") == 0) ((volatile char *)bytes)[count] = 1;
    if (strcmp(fault, "wrap") == 0) number = number + count;
    if (strcmp(fault, "cast") == 0) number = (int)huge;
    free(bytes);
    return number == 0;
}
