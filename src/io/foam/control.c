#include "base/memory.h"
#include "io/foam/parser.h"
#include "io/foam/polymesh.h"
#include "io/foam/sections.h"
#include "io/foam/values.h"

/* Against the document's allowance, since each function object goes through the patches again. */
enum { LOOK_UP_COST = 64 };

/* Function objects that can alter the fields or the settings. All others only write. */
static const char *const ALTERING_FUNCTIONS[] = {"coded", "limitFields", "setFlow", "setTimeStep",
                                                 "timeActivatedFileUpdate"};

static Vec3 read_direction(Reader *reader, const Dictionary *function, const char *key) {
    const Entry *entry = entry_require(reader, function, key);
    double values[3] = {0};
    if (!entry) return (Vec3){0};
    const bool read = entry_components(entry, 0, 3, values);
    const Vec3 direction = {values[0], values[1], values[2]};
    const double length = vec3_length(direction);
    if (read && isnormal(length)) return vec3_scale(direction, 1 / length);
    entry_refuse(reader, entry, "expected a direction, (X Y Z)");
    return (Vec3){0};
}

/* The names and patterns of a list, as the keys of a dictionary that `document` owns. NULL after a refusal.
 */
static const Dictionary *read_selection(Reader *reader, Document *document, const Entry *names) {
    Dictionary *selection =
        dictionary_put_child(document, document->root, &(Entry){.key = "(patches)", .place = names->place});
    for (int i = 0; i < names->token_count; i++) {
        const Token *name = &names->tokens[i];
        const char *fault = NULL;
        const regex_t *pattern =
            name->kind == LEXEME_STRING ? document_pattern(document, name->text, &fault) : NULL;
        if (fault) {
            entry_refuse(reader, names, "\"%.100s\" %s", name->text, fault);
            return NULL;
        }
        if (!pattern && (name->text[0] == '$' || name->text[0] == '#')) {
            entry_refuse(reader, names, "expected names or regular expressions");
            return NULL;
        }
        dictionary_put(document, selection, &(Entry){.key = name->text, .pattern = pattern});
    }
    return selection;
}

static bool selects_patch(const Dictionary *selection, const Entry *patch) {
    const char *name = patch->key;
    for (int group = 0; name; name = patch_group(patch, group++)) {
        dictionary_charge(selection, LOOK_UP_COST);
        if (dictionary_find(selection, name)) return true;
    }
    return false;
}

/* Returns whether any patch was marked. As in OpenFOAM, a name that matches none is no fault. */
static bool mark_patches(Reader *reader, Document *document, const Entry *names, const Dictionary *boundary,
                         PatchSettings *patches) {
    const Dictionary *selection = names && boundary ? read_selection(reader, document, names) : NULL;
    bool marked = false;
    for (int i = 0; selection && i < boundary->count && dictionary_check_matching(reader, selection); i++)
        if (selects_patch(selection, boundary->entries[i])) marked = patches[i].in_force_coefficients = true;
    return marked;
}

static void read_forces(Reader *reader, Document *document, const Dictionary *function,
                        const Dictionary *boundary, Case *flow_case) {
    static const FixedOption OPTIONS[] = {{"pRef", NULL, 0},      {"p", "p", 0},
                                          {"U", "U", 0},          {"directForceDensity", "off", 0},
                                          {"porosity", "off", 0}, {0}};
    options_refuse_changed(reader, function, OPTIONS);
    ForceCoefficients *forces = &flow_case->settings.forces;
    forces->drag_direction = read_direction(reader, function, "dragDir");
    forces->lift_direction = read_direction(reader, function, "liftDir");
    forces->speed = entry_number(reader, entry_require(reader, function, "magUInf"), RANGE_POSITIVE, 1);
    forces->area = entry_number(reader, entry_require(reader, function, "Aref"), RANGE_POSITIVE, 1);
    forces->enabled = mark_patches(reader, document, entry_require(reader, function, "patches"), boundary,
                                   flow_case->patches);
}

static void read_functions(Reader *reader, Document *document, const Dictionary *functions,
                           const Dictionary *boundary, Case *flow_case) {
    for (int i = 0; functions && i < functions->count; i++) {
        const Dictionary *function = functions->entries[i]->dictionary;
        const Entry *type = dictionary_find(function, "type");
        bool alters = false;
        for (int row = 0; row < COUNT_OF(ALTERING_FUNCTIONS); row++)
            alters |= entry_is(type, ALTERING_FUNCTIONS[row]);
        /* Another solver's coefficients would not be those of the flow that is solved here. */
        const bool wanted = entry_is(type, "forceCoeffs") && !reader->origin.other_solver &&
                            !flow_case->settings.forces.enabled;
        if (!(alters || wanted) || !entry_switch(reader, dictionary_find(function, "enabled"), true))
            continue;
        if (alters)
            entry_substitute(reader, type, "left out",
                             "function object %s could change the flow; give it 'enabled false;'",
                             function->name);
        else
            read_forces(reader, document, function, boundary, flow_case);
    }
}

void control_read(Reader *reader, const Dictionary *boundary, Case *flow_case) {
    static const char FUNCTIONS[] = "system/functions";
    Document document;
    if (!document_read(reader, "system/controlDict", &document)) return;
    const Dictionary *functions = dictionary_child(document.root, "functions");
    if (!functions && reader_has_file(reader, FUNCTIONS)) {
        document_destroy(&document);
        if (document_read(reader, FUNCTIONS, &document)) functions = document.root;
    }
    read_functions(reader, &document, functions, boundary, flow_case);
    document_destroy(&document);
}
