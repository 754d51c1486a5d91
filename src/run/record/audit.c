#include "run/record/audit.h"

#include "base/memory.h"
#include "run/json_values.h"

#include <stdlib.h>

void record_audit(json_t *record, const History *history, const Window *window) {
    LedgerEntry *timed = ALLOCATE(LedgerEntry, window->timed_count);
    int count = 0;
    for (int i = 0; i < history->iteration_count; i++)
        if (window_includes(window, history->reports, i)) timed[count++] = history->entries[i];
    /* An iteration sends many numbers across each such face, so one is a safe least. */
    const double faces = json_number_at(json_object_get(record, "partition"), "off_node_faces");
    const AuditLoad load = {timed, count, faces * sizeof(double) * history->iteration_count};
    audit_record(history->audit, &load, record);
    free(timed);
}
