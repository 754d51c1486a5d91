#include "io/foam/parser.h"

#include "base/memory.h"
#include "io/foam/arithmetic.h"
#include "io/foam/macro.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Token *tokens;
    int count, capacity;
} TokenList;

static bool is_macro(const Token *token) {
    return token->kind == LEXEME_WORD && token->text[0] == '$';
}

static bool is_punctuation(const Token *token, const char *among) {
    return token->kind == LEXEME_PUNCTUATION && strchr(among, token->text[0]);
}

bool parser_in_functions(const Dictionary *dictionary) {
    if (!dictionary->parent) return strcmp(dictionary->place.file, "system/functions") == 0;
    while (dictionary->depth > 1) dictionary = dictionary->parent;
    return strcmp(dictionary->name, "functions") == 0 ||
           strcmp(dictionary->parent->place.file, "system/functions") == 0;
}

bool parser_check_limits(Parser *parser, Place place) {
    if (parser->document->size > DOCUMENT_MAX_SIZE)
        return reader_refuse(parser->reader, place, "the file and its macros expand to more than %d items",
                             DOCUMENT_MAX_SIZE);
    return !dictionary_is_overdrawn(parser->document->root) ||
           reader_refuse(parser->reader, place,
                         "includes, macros and patterns expand to more than %d MiB and %d times the files' "
                         "size; does one repeat without end?",
                         ALLOWANCE_MIB, ALLOWANCE_PER_BYTE);
}

static bool grow(Parser *parser, Place place, int items) {
    parser->document->size += items;
    return parser_check_limits(parser, place);
}

bool parser_open(Parser *parser, const char *file, Source *source) {
    if (!source_open(parser->reader, file, source)) return false;
    const int64_t size = source->end - source->bytes;
    dictionary_charge(parser->document->root, size);
    for (int i = 0; i < parser->file_count; i++)
        if (parser->files[i].inode == source->identity.inode &&
            parser->files[i].device == source->identity.device)
            return true;
    dictionary_charge(parser->document->root, -ALLOWANCE_PER_BYTE * size);
    parser->files = RESIZE(FileIdentity, parser->files, parser->file_count + 1);
    parser->files[parser->file_count++] = source->identity;
    return true;
}

static bool read_typed_list(Parser *parser, Source *source, Token *token) {
    static const struct {
        const char *name;
        int components;
    } TYPES[] = {{"List<scalar>", 1}, {"List<vector>", 3}, {"List<symmTensor>", 6}, {"List<tensor>", 9}};
    for (int i = 0; i < COUNT_OF(TYPES); i++) {
        if (!token_is(token, TYPES[i].name)) continue;
        ScalarList *list = document_keep(parser->document, ALLOCATE(ScalarList, 1));
        const bool read = list_read_scalars(source, TYPES[i].components, list);
        document_keep(parser->document, list->values);
        token->list = list;
        return read;
    }
    return true;
}

bool parser_read_token(Parser *parser, Source *source, Token *token) {
    Lexeme lexeme;
    *token = (Token){.text = ""};
    if (!source_next(source, &lexeme) || !grow(parser, source->place, 1)) return false;
    token->kind = lexeme.kind;
    token->number = lexeme.number;
    token->text = document_keep(parser->document, text_format("%.*s", lexeme.length, lexeme.start));
    return token->kind != LEXEME_WORD || read_typed_list(parser, source, token);
}

static void append(TokenList *list, const Token *tokens, int count) {
    if (list->count + count > list->capacity) {
        list->capacity = 2 * list->count + count;
        list->tokens = RESIZE(Token, list->tokens, list->capacity);
    }
    for (int i = 0; i < count; i++) list->tokens[list->count++] = tokens[i];
}

static bool is_expression(const Token *token) {
    return token->kind == LEXEME_WORD &&
           (token_is(token, "#eval") || token_is(token, "#calc") || token_is(token, "#neg") ||
            strncmp(token->text, "${{", 3) == 0 || strncmp(token->text, "-$", 2) == 0);
}

/* The text of the expression that `first` begins, or NULL after a refusal. The caller frees it. */
static char *read_expression(Source *source, const Token *first) {
    if (first->text[0] == '-') return text_format("%s", first->text);
    if (first->text[0] == '$') return text_format("%.*s", (int)strlen(first->text) - 5, first->text + 3);
    Lexeme body = {0};
    if (!(source_peek(source) == '{' ? source_next_block : source_next)(source, &body)) return NULL;
    const int opener = body.kind == LEXEME_CODE ? 2 : 0;
    return text_format("%s%.*s", token_is(first, "#neg") ? "-" : "", body.length - opener,
                       body.start + opener);
}

/* One that has no value stays as a token, since it may never be used. */
static bool append_expression(Parser *parser, Source *source, const Dictionary *scope, Token first,
                              TokenList *list) {
    char *text = read_expression(source, &first);
    if (!text) return false;
    Operand result;
    first.failure = arithmetic_evaluate(text, scope, token_is(&first, "#calc"), &result);
    free(text);
    if (first.failure) {
        append(list, &first, 1);
        return true;
    }
    if (result.components > 1) append(list, &(Token){.kind = LEXEME_PUNCTUATION, .text = "("}, 1);
    for (int i = 0; i < result.components; i++) {
        const char *digits = document_keep(parser->document, text_format("%.15g", result.values[i]));
        append(list, &(Token){.kind = LEXEME_NUMBER, .text = digits, .number = result.values[i]}, 1);
    }
    if (result.components > 1) append(list, &(Token){.kind = LEXEME_PUNCTUATION, .text = ")"}, 1);
    return true;
}

/* Reads up to the semicolon, expanding macros that name values. */
static bool read_tokens(Parser *parser, Source *source, const Dictionary *scope, const Entry *entry,
                        TokenList *list) {
    for (long depth = 0;;) {
        Token token;
        if (!parser_read_token(parser, source, &token)) return false;
        if (depth == 0 && is_punctuation(&token, ";")) return true;
        depth += is_punctuation(&token, "({") - is_punctuation(&token, ")}");
        if (token.kind == LEXEME_END || depth < 0)
            return reader_refuse(parser->reader, entry->place,
                                 "%s lacks its ';', or its brackets do not match", entry->key);
        if (is_expression(&token)) {
            if (!append_expression(parser, source, scope, token, list)) return false;
            continue;
        }
        const Entry *named = is_macro(&token) ? macro_find(scope, token.text, false) : NULL;
        if (!named || named->dictionary) {
            append(list, &token, 1);
        } else {
            if (!grow(parser, entry->place, named->token_count)) return false;
            append(list, named->tokens, named->token_count);
        }
    }
}

static bool read_value(Parser *parser, Source *source, Dictionary *dictionary, Entry *entry) {
    TokenList list = {0};
    const bool read = read_tokens(parser, source, dictionary, entry, &list);
    entry->tokens = document_keep(parser->document, list.tokens);
    entry->token_count = list.count;
    if (!read) return false;

    const bool lone_macro = list.count == 1 && is_macro(&entry->tokens[0]);
    const Entry *named = lone_macro ? macro_find(dictionary, entry->tokens[0].text, false) : NULL;
    if (named && named->dictionary) {
        const Dictionary *from = named->dictionary;
        return macro_merge(parser->reader, parser->document, entry->place, from,
                           dictionary_put_child(parser->document, dictionary, entry));
    }
    dictionary_put(parser->document, dictionary, entry);
    return true;
}

static bool merge_macro(Parser *parser, Place place, Dictionary *dictionary, const char *macro) {
    const Entry *named = macro_find(dictionary, macro, true);
    if (!parser_check_limits(parser, place)) return false;
    if (named && named->dictionary)
        return macro_merge(parser->reader, parser->document, place, named->dictionary, dictionary);
    return parser_in_functions(dictionary) ||
           reader_refuse(parser->reader, place, "%s does not name an earlier dictionary", macro);
}

/* NOLINTBEGIN(misc-no-recursion): bounded by DICTIONARY_MAX_DEPTH */
static bool read_entry(Parser *parser, Source *source, Dictionary *dictionary) {
    const Place place = source->place;
    Token key;
    if (!parser_read_token(parser, source, &key)) return false;
    if (key.kind == LEXEME_WORD && key.text[0] == '#')
        return parser_run_directive(parser, source, dictionary, key.text);
    if (key.kind != LEXEME_WORD && key.kind != LEXEME_STRING && key.kind != LEXEME_NUMBER)
        return reader_refuse(parser->reader, place, "expected a keyword, found '%.40s'", key.text);
    /* foamDictionary writes a lone macro in quotes. */
    if (key.text[0] == '$') {
        const Entry *named = macro_find(dictionary, key.text, false);
        if (!named || named->token_count != 1 || source_peek(source) == ';')
            return merge_macro(parser, place, dictionary, key.text);
        key = named->tokens[0];
    }

    if (strnlen(key.text, KEY_MAX_LENGTH + 1) > KEY_MAX_LENGTH)
        return reader_refuse(parser->reader, place, "a keyword is longer than %d bytes", KEY_MAX_LENGTH);
    Entry entry = {.key = key.text, .place = place};
    if (key.kind == LEXEME_STRING && strpbrk(key.text, ".*+?|([{\\^")) {
        const char *fault = NULL;
        entry.pattern = document_pattern(parser->document, key.text, &fault);
        if (fault) return reader_refuse(parser->reader, place, "\"%.100s\" %s", key.text, fault);
    }
    /* Old cases give their function objects as a list. */
    const bool old_list = !dictionary->parent && token_is(&key, "functions") && source_accept(source, '(');
    if (!old_list && !source_accept(source, '{')) return read_value(parser, source, dictionary, &entry);
    if (dictionary->depth >= DICTIONARY_MAX_DEPTH)
        return reader_refuse(parser->reader, place, "dictionaries nest more than %d deep",
                             DICTIONARY_MAX_DEPTH);
    return parser_read_entries(parser, source, dictionary_put_child(parser->document, dictionary, &entry),
                               old_list ? ')' : '}');
}

/* A spare brace is harmless at the end. Elsewhere it has moved entries out of their dictionary. */
static bool pass_spare_braces(Source *source) {
    const Place place = source->place;
    while (source_accept(source, '}') || source_accept(source, ';')) {
    }
    return source->at == source->end || reader_refuse(source->reader, place, "this '}' closes nothing");
}

bool parser_read_entries(Parser *parser, Source *source, Dictionary *dictionary, char closer) {
    for (;;) {
        if (source_accept(source, ';')) continue;
        if (closer && source_accept(source, closer)) return true;
        if (source->at == source->end)
            return !closer || reader_refuse(parser->reader, dictionary->place, "%s is never closed with '%c'",
                                            dictionary->parent ? dictionary->name : "the list", closer);
        if (!closer && *source->at == '}') return pass_spare_braces(source);
        if (!read_entry(parser, source, dictionary)) return false;
    }
}
/* NOLINTEND(misc-no-recursion) */

static bool read_list(Parser *parser, Source *source, Dictionary *root) {
    Token count = {.kind = LEXEME_END};
    if (source_peek(source) != '(' && !parser_read_token(parser, source, &count)) return false;
    if (!source_expect(source, '(') || !parser_read_entries(parser, source, root, ')')) return false;
    if (count.kind == LEXEME_END || (count.kind == LEXEME_NUMBER && count.number == root->count)) return true;
    return reader_refuse(parser->reader, root->place,
                         "the list announces %s entries but has %d different ones", count.text, root->count);
}

static bool read_document(Reader *reader, const char *file, bool as_list, Document *document) {
    document_create(file, document);
    Parser parser = {.reader = reader, .document = document};
    Source source;
    bool read = parser_open(&parser, document->root->place.file, &source);
    if (read) {
        read = as_list ? read_list(&parser, &source, document->root)
                       : parser_read_entries(&parser, &source, document->root, '\0');
        read = read && parser_check_limits(&parser, source.place);
        source_close(&source);
    }
    free(parser.files);
    if (!read) document_destroy(document);
    return read;
}

bool document_read(Reader *reader, const char *file, Document *document) {
    return read_document(reader, file, false, document);
}

bool document_read_list(Reader *reader, const char *file, Document *document) {
    return read_document(reader, file, true, document);
}
