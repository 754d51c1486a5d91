/* Gives libFuzzer our mutations for a third of its inputs. Its own seldom make a large number in a text. */

#include "mutation.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (seed % 3 != 0) return LLVMFuzzerMutate(data, size, most);
    const Bytes given = {data, size}, changed = mutation_apply(given, given, &(uint64_t){seed});
    size = changed.size < most ? changed.size : most;
    memcpy(data, changed.data, size);
    free(changed.data);
    return size;
}
