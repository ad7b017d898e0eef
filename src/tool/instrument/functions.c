#include "tool/instrument/functions.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/declarations.h"
#include "tool/clang/parse.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/source.h"
#include "tool/rules/choice.h"
#include "tool/rules/member.h"

#include <clang-c/Index.h>
#include <paramlog/detail/abi.h>
#include <stdlib.h>
#include <string.h>

/* Returns the first child of this kind, or the null cursor. */
static CXCursor child_of_kind(CXCursor parent, enum CXCursorKind kind)
{
    const struct plg_cursors children = plg_children_of(parent);
    CXCursor found = clang_getNullCursor();
    for (size_t i = children.count; i-- > 0;) {
        found = children.items[i].kind == kind ? children.items[i] : found;
    }
    free(children.items);
    return found;
}

CXCursor plg_body_of(CXCursor cursor)
{
    const enum CXCursorKind kind = cursor.kind;
    if ((kind != CXCursor_FunctionDecl && kind != CXCursor_CXXMethod &&
         kind != CXCursor_Constructor && kind != CXCursor_Destructor &&
         kind != CXCursor_ConversionFunction && kind != CXCursor_FunctionTemplate) ||
        clang_CXXMethod_isDefaulted(cursor)) {
        return clang_getNullCursor();
    }
    /* The block may be inside a `try`, or a coroutine's body, for which libclang has no name. */
    static const enum CXCursorKind wrappers[] = {CXCursor_CXXTryStmt, CXCursor_UnexposedStmt};
    CXCursor body = child_of_kind(cursor, CXCursor_CompoundStmt);
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers && clang_Cursor_isNull(body); i++) {
        body = child_of_kind(child_of_kind(cursor, wrappers[i]), CXCursor_CompoundStmt);
    }
    return body;
}

/* The text with its macros expanded, which is how specifiers and attributes show. */
static char *expanded(CXCursor cursor, bool with_body)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
    char *text = plg_clang_text(clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

/* --- The resolver of an ifunc runs before the C library is ready, and so does all that it calls.
 */

static bool runs_early(const struct plg_unit_facts *facts, CXCursor function)
{
    for (size_t i = 0; i < facts->early.count; i++) {
        if (clang_equalCursors(facts->early.items[i], function)) {
            return true;
        }
    }
    return false;
}

static enum CXChildVisitResult visit_call(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct plg_unit_facts *facts = data;
    if (cursor.kind == CXCursor_CallExpr) {
        const CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
        if (!clang_Cursor_isNull(callee) && !runs_early(facts, callee)) {
            *PLG_APPEND(&facts->early) = callee;
        }
    }
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit_function(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct plg_cursors *functions = data;
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_FunctionDecl) {
        *PLG_APPEND(functions) = cursor;
    }
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                   cursor.kind == CXCursor_UnexposedDecl
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static void find_early_functions(struct plg_unit_facts *facts, CXTranslationUnit tree)
{
    struct plg_cursors functions = {0};
    clang_visitChildren(clang_getTranslationUnitCursor(tree), visit_function, &functions);
    for (size_t i = 0; i < functions.count; i++) {
        const char *head = clang_Cursor_hasAttrs(functions.items[i])
                               ? plg_defer_free(expanded(functions.items[i], false))
                               : "";
        struct plg_slice rest = plg_from_first(plg_slice_of(head), "ifunc(\"");
        plg_take_until(&rest, '"');
        const struct plg_slice resolver = plg_take_until(&rest, '"');
        for (size_t k = 0; k < functions.count && resolver.length; k++) {
            const CXCursor other = functions.items[k];
            if (clang_isCursorDefinition(other) &&
                plg_equal(resolver, plg_slice_of(plg_kept_text(clang_Cursor_getMangling(other))))) {
                *PLG_APPEND(&facts->early) = other;
            }
        }
    }
    free(functions.items);
    for (size_t i = 0; i < facts->early.count; i++) {
        clang_visitChildren(facts->early.items[i], visit_call, facts);
    }
}

struct plg_unit_facts plg_learn_unit(const struct plg_unit *unit, struct plg_rules *rules,
                                     CXTranslationUnit tree)
{
    struct plg_unit_facts facts = {.unit = unit, .rules = rules};
    if (unit->cxx) {
        facts.printable = plg_find_printable_types(tree);
    }
    find_early_functions(&facts, tree);
    plg_read_macros(rules, tree);
    return facts;
}

void plg_free_unit_facts(struct plg_unit_facts *facts)
{
    free((void *)facts->printable.items);
    free(facts->early.items);
}

/* --- What keeps a function from having a call. */

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !plg_is_word(at[-1])) && !plg_is_word(at[strlen(word)])) {
            return true;
        }
    }
    return false;
}

static bool has_conditional_parameters(const struct plg_source *source, CXCursor cursor,
                                       size_t brace)
{
    const size_t name =
        plg_token_at(source, plg_position_of(clang_getCursorLocation(cursor)).offset);
    const struct plg_cursors parameters = plg_parameters_of(cursor);
    size_t end = parameters.count
                     ? plg_tokens_of(source, parameters.items[parameters.count - 1]).last
                     : name;
    free(parameters.items);
    while (end < brace && !plg_token_is(source, end, ")")) {
        end = plg_next_code(source, end);
    }
    for (size_t at = name; at < end && at < brace; at++) {
        if (plg_is_directive(source, at, "if ifdef ifndef")) {
            return true;
        }
    }
    return false;
}

static const char *obstacle_of(const struct plg_unit_facts *facts, const struct plg_source *source,
                               CXCursor cursor, CXCursor outermost, const char *head)
{
    if (facts->unit->obstacle) {
        return facts->unit->obstacle;
    }
    if (facts->unit->is_cxx11 && has_word(head, "constexpr")) {
        return "it is constexpr, and in C++11 such a function holds only a return";
    }
    if (runs_early(facts, cursor)) {
        return "it runs for an ifunc, before the program is loaded whole";
    }
    const CXCursor body = plg_body_of(cursor);
    const size_t brace = plg_tokens_of(source, body).first;
    if (!plg_token_is(source, brace, "{")) {
        return "a macro makes its body";
    }
    if (!clang_File_isEqual(plg_start_of(outermost).file, plg_start_of(body).file)) {
        return "its file is included inside a namespace or class, where paramlog.h cannot be";
    }
    if (has_word(head, "consteval")) {
        return "it is consteval, so it never runs";
    }
    if (strstr(head, "((naked))") || strstr(head, "gnu::naked")) {
        return "it is naked, so it holds only assembly";
    }
    return has_conditional_parameters(source, cursor, brace) ? "#if chooses its parameters" : NULL;
}

static const char *obstacle_to_scope(CXCursor cursor, const char *head)
{
    if (has_word(head, "constexpr")) {
        return "it is constexpr";
    }
    char *whole = expanded(cursor, true);
    const bool jumps = has_word(whole, "musttail");
    free(whole);
    return jumps ? "it ends in a musttail call" : NULL;
}

/* --- A constructor's initialisers run before its body, and may have emptied an object. */

struct definition {
    const struct plg_source *source;
    CXCursor cursor;
    size_t brace;
};

static CXType object_type_of(CXCursor parameter)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    return type.kind == CXType_RValueReference || type.kind == CXType_LValueReference
               ? clang_getPointeeType(type)
               : type;
}

static enum CXChildVisitResult visit_callee(CXCursor cursor, CXCursor parent, void *name)
{
    (void)parent;
    if (cursor.kind != CXCursor_OverloadedDeclRef) {
        return CXChildVisit_Recurse;
    }
    *(CXCursor *)name = cursor;
    return CXChildVisit_Break;
}

/* Returns whether an expression lets what is in it be moved: std::move, its like, or a cast. In a
 * template, a call has only a name. */
static bool can_move(CXCursor expression)
{
    if (expression.kind != CXCursor_CallExpr) {
        return !clang_isPODType(clang_getCursorType(expression)) &&
               (expression.kind == CXCursor_CXXStaticCastExpr ||
                expression.kind == CXCursor_CStyleCastExpr);
    }
    CXCursor callee = clang_getCursorReferenced(expression);
    if (!clang_isDeclaration(callee.kind)) {
        clang_visitChildren(expression, visit_callee, &callee);
    }
    return clang_getCursorResultType(callee).kind == CXType_RValueReference ||
           plg_is_among(plg_slice_of(plg_kept_text(clang_getCursorSpelling(callee))),
                        "move forward exchange");
}

/* Returns the use of the parameter by which it, or a field of it, is moved below `node`; or the
 * null cursor. `is_moved` says whether `node` itself is. */
static CXCursor find_move(CXCursor node, CXCursor parameter, bool is_moved)
{
    if (is_moved && node.kind == CXCursor_DeclRefExpr &&
        clang_equalCursors(clang_getCursorReferenced(node), parameter)) {
        return node;
    }
    const bool is_part = node.kind == CXCursor_ParenExpr || node.kind == CXCursor_MemberRefExpr ||
                         node.kind == CXCursor_UnexposedExpr;
    is_moved = is_part ? is_moved : can_move(node);
    const struct plg_cursors children = plg_children_of(node);
    CXCursor found = clang_getNullCursor();
    for (size_t i = 0; i < children.count && clang_Cursor_isNull(found); i++) {
        if (clang_isExpression(children.items[i].kind)) {
            found = find_move(children.items[i], parameter, is_moved);
        }
    }
    free(children.items);
    return found;
}

/* Returns whether moving from the parameter may change it. */
static bool can_be_emptied(CXCursor parameter)
{
    const CXType type = object_type_of(parameter);
    return (type.kind == CXType_Record || type.kind == CXType_Unexposed) &&
           !clang_isPODType(type) && !clang_isConstQualifiedType(type);
}

/* Returns the field of the same type that the initialiser `field(std::move(p))` fills, or NULL. */
static const char *field_that_takes(const struct definition *d, CXCursor parameter, size_t move)
{
    const size_t field = move - 6; /* field ( std :: move ( */
    if (!plg_token_is(d->source, move - 2, "move") || !plg_token_is(d->source, move - 4, "std") ||
        !plg_token_is(d->source, move + 1, ")") || !plg_token_is(d->source, move + 2, ") }")) {
        return NULL;
    }
    const CXType type = object_type_of(parameter);
    const struct plg_cursors children = plg_children_of(d->cursor);
    const char *name = NULL;
    for (size_t i = 0; i < children.count && !name; i++) {
        const CXCursor child = children.items[i];
        const CXType taken = clang_getCanonicalType(clang_getCursorType(child));
        if (child.kind == CXCursor_MemberRef && plg_tokens_of(d->source, child).first == field &&
            (clang_equalTypes(taken, type) ||
             (taken.kind == CXType_Record && clang_equalCursors(clang_getTypeDeclaration(taken),
                                                                clang_getTypeDeclaration(type))))) {
            name = plg_kept_text(clang_getCursorSpelling(child));
        }
    }
    free(children.items);
    return name;
}

static void account_for_move(const struct definition *d, CXCursor parameter,
                             struct plg_member *member)
{
    const CXCursor move =
        can_be_emptied(parameter) ? find_move(d->cursor, parameter, false) : clang_getNullCursor();
    if (clang_Cursor_isNull(move)) {
        return;
    }
    const char *field = field_that_takes(d, parameter, plg_tokens_of(d->source, move).first);
    if (field) {
        member->expression = PLG_TEMPORARY_TEXT("this->%s", field);
    } else {
        member->obstacle = "an initialiser has moved it";
    }
}

/* --- The call. */

static void add_argument(struct plg_call_arguments *arguments, const struct plg_member *member,
                         const struct plg_choice *choice)
{
    const bool is_opaque = member->item == PLG_ITEM_OPAQUE && choice->form == PLG_AS_ADDRESS;
    arguments->opaque |= (uint64_t)is_opaque << arguments->texts.count;
    plg_add_copy(&arguments->texts, choice->at_exit ? choice->at_exit : choice->text);
    plg_add_copy(&arguments->names, member->name);
    arguments->has_outputs |= choice->at_exit != NULL;
    /* PARAMLOG_OUT reads one object by itself. If that has a view to a tensor, it is dumped only
     * below the header of tensors, though in C++ the view may come later. */
    const char *support = choice->support;
    if (choice->at_exit && choice->form == PLG_AS_VALUE) {
        const bool may_have_view =
            member->item >= PLG_ITEM_STRUCT || member->item == PLG_ITEM_OPAQUE;
        support = may_have_view ? PLG_TENSOR_SUPPORT : NULL;
    }
    if (support) {
        plg_add_copy(&arguments->support, support);
    }
}

static void choose_arguments(const struct plg_unit_facts *facts, const struct definition *d,
                             struct plg_function *function, struct plg_cursors *read,
                             struct plg_gaps *gaps)
{
    struct plg_call_arguments *arguments = &function->arguments;
    const struct plg_cursors parameters = plg_parameters_of(d->cursor);
    struct plg_owner owner =
        plg_owner_of_function(d->cursor, facts->unit->cxx ? &facts->printable : NULL);
    owner.obstacle_to_exit = function->obstacle_to_scope;
    owner.counts_at_entry = true;
    bool *is_silent = PLG_TEMPORARY(owner.count);
    for (size_t i = 0; i < owner.count; i++) {
        struct plg_member *member = &owner.items[i];
        if (member->is_result || !*member->name) {
            member->obstacle =
                member->is_result ? "instrument does not log results" : "it has no name";
        }
        is_silent[i] = member->obstacle != NULL;
        if (!member->obstacle) {
            account_for_move(d, parameters.items[i], member);
        }
    }
    for (size_t i = 0; i < owner.count; i++) {
        const char *name = owner.items[i].name;
        struct plg_choice choice = plg_choose(facts->rules, &owner, i);
        if (choice.text && arguments->names.count == PARAMLOG_MAX_ARGUMENTS_) {
            choice = (struct plg_choice){.why = "a call takes 64 arguments"};
        }
        if (choice.text) {
            add_argument(arguments, &owner.items[i], &choice);
        } else if (choice.why && !is_silent[i]) {
            plg_add_copy(&arguments->notes, PLG_TEMPORARY_TEXT("%s: %s", name, choice.why));
        }
        if (choice.form > PLG_AS_ADDRESS) {
            *PLG_APPEND(read) = parameters.items[i];
        }
        const char *tensor = choice.suggestion ? strstr(choice.suggestion, "--tensor") : NULL;
        if (choice.at_exit && tensor && gaps) {
            plg_cli_warn("%s: --out reads one item of %s. If it has more, add %s", function->name,
                         name, tensor);
        }
        if (choice.is_gap && gaps) {
            plg_add_gap(gaps, function->name,
                        choice.is_secret ? PLG_TEMPORARY_TEXT(PLG_WITHHELD, name) : name,
                        choice.suggestion, 1);
        }
    }
    free(parameters.items);
}

struct plg_function plg_examine_function(const struct plg_unit_facts *facts,
                                         const struct plg_source *source, CXCursor cursor,
                                         CXCursor outermost, struct plg_cursors *read,
                                         struct plg_gaps *gaps)
{
    const size_t brace = plg_tokens_of(source, plg_body_of(cursor)).first;
    const size_t first = plg_tokens_of(source, cursor).first;
    const char *head = plg_defer_free(expanded(cursor, false));
    struct plg_function function = {
        .name = plg_cli_format("%s", plg_qualified_name(cursor, false)),
        .line = plg_position_of(clang_getCursorLocation(cursor)).line,
        .first = first < brace ? first : brace,
        .brace = brace,
        .first_of_outermost = plg_tokens_of(source, outermost).first,
        .obstacle = obstacle_of(facts, source, cursor, outermost, head),
        .obstacle_to_scope = obstacle_to_scope(cursor, head),
        .declarations_first = facts->unit->declarations_first,
    };
    if (!function.obstacle) {
        choose_arguments(facts, &(struct definition){source, cursor, brace}, &function, read, gaps);
    }
    return function;
}
