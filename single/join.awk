# Joins the headers and the library into one header, on standard output.
#     awk -v root=TREE -v version=V -v headers='include/paramlog/nn.h ...' -v sources='src/a.c ...'
#         -v hosted_only='src/queue/ ...'
#
# Each public header becomes a part, which is compiled if PARAMLOG_WITH_<NAME> asks for it or for a
# part that includes it. Private headers are copied to where they are included, and so is
# describe.h: were the parts to include this file again, GCC would take 20 ms over each description.

function fail(message) {
    print "join.awk: " message | "cat >&2"
    exit 1
}

function emit(line) {
    text[part, ++length_of[part]] = line
}

function exists(path,    line, status) {
    if (path in is_open) {
        return 1
    }
    status = (getline line < (root "/" path))
    close(root "/" path)
    return status >= 0
}

function name_of(path) {
    sub(/.*\//, "", path)
    sub(/\.h$/, "", path)
    gsub(/[^A-Za-z0-9]/, "_", path)
    return toupper(path)
}

# `branch` names the conditionals that are open, outermost first. A file that was copied under the
# start of that list is sure to have been compiled. Two parts include nothing unless logging is on:
# a description has all of the core, and the library has what the core includes in any language and
# with any flags, as it does abi.h.
function copy_once(path,    i, earlier, with_logging) {
    with_logging = copied_in["include/paramlog/detail/abi.h", 1]
    for (i = 1; i <= copies[path]; i++) {
        earlier = copied_in[path, i]
        if (index(branch, earlier) == 1 || (part == "DESCRIBE" && earlier ~ /^CORE_/) ||
            (part == "LIBRARY_" && earlier == with_logging)) {
            return
        }
    }
    copied_in[path, ++copies[path]] = branch
    copy(path)
}

function repeat_describe(    i) {
    for (i = 1; i <= length_of["DESCRIBE"]; i++) {
        if (text["DESCRIBE", i] !~ /^(\/\*| \*)/) {
            emit(text["DESCRIBE", i])
        }
    }
}

function include(line, from,    target, beside) {
    match(line, /[<"][^>"]+/)
    target = substr(line, RSTART + 1, RLENGTH - 1)
    if (substr(line, RSTART, 1) == "\"") {
        beside = from
        sub(/[^\/]*$/, target, beside)
        copy_once(exists(beside) ? beside : "src/" target)
    } else if (target == "paramlog/describe.h") {
        repeat_describe()
    } else if (target ~ /^paramlog\/detail\//) {
        copy_once("include/" target)
    } else if (target ~ /^paramlog\//) {
        needs[part, ++need_count[part]] = name_of(target)
    } else if (target != "paramlog.h" && part == "LIBRARY_") {
        emit("#pragma GCC visibility push(default)\n" line "\n#pragma GCC visibility pop")
    } else if (target != "paramlog.h") {
        emit(line)
    }
}

# An include guard is no branch: it is open whenever the file matters.
function follow_conditionals(line, is_guard) {
    if (line ~ /^# *(else|elif|endif)/) {
        branch = outer[depth--]
    }
    if (line ~ /^# *(if|else|elif)/) {
        outer[++depth] = branch
        branch = branch (is_guard ? "" : ++branch_count "/")
    }
}

function copy(path,    line, status, directives, ending) {
    is_open[path]
    emit("/* " path " */")
    while ((status = (getline line < (root "/" path))) > 0) {
        if (line ~ /^# *include/) {
            include(line, path)
        } else if (line == "#pragma once") {
            ending = "PARAMLOG_ONCE_" name_of(path) "_"
            emit("#ifndef " ending "\n#define " ending)
        } else if (line != "" && line != "#pragma GCC system_header") {
            follow_conditionals(line, line ~ /^#/ && !directives++ && line ~ /^#ifndef .*_H$/)
            emit(line)
        }
    }
    if (status < 0) {
        fail("cannot read " path)
    }
    close(root "/" path)
    delete is_open[path]
    if (ending) {
        emit("#endif")
    }
}

function emit_conditional(line) {
    follow_conditionals(line, 0)
    emit(line)
}

function group_of(path,    count, starts, i) {
    count = split(hosted_only, starts)
    for (i = 1; i <= count; i++) {
        if (index(path, starts[i]) == 1) {
            return "hosted"
        }
    }
    return path ~ /^src\/bare\// ? "bare" : "everywhere"
}

function copy_sources(group,    count, paths, i) {
    count = split(sources, paths)
    for (i = 1; i <= count; i++) {
        if (group_of(paths[i]) == group) {
            copy(paths[i])
        }
    }
}

function begin_part(name) {
    part = name
    branch = name "/"
}

function mark_wanted(name, by,    i) {
    if (!(name in length_of)) {
        fail("PARAMLOG_WITH_" by " needs a header that is not installed: " name)
    }
    if (!((name, by) in is_wanted)) {
        is_wanted[name, by]
        wanted[name] = (wanted[name] ? wanted[name] " || " : "") "defined(PARAMLOG_WITH_" by ")"
        for (i = 1; i <= need_count[name]; i++) {
            mark_wanted(needs[name, i], by)
        }
    }
}

# After the parts that it needs.
function print_part(name,    i) {
    if (name in is_printed) {
        return
    }
    is_printed[name]
    for (i = 1; i <= need_count[name]; i++) {
        print_part(needs[name, i])
    }
    print "\n#if " wanted[name]
    for (i = 1; i <= length_of[name]; i++) {
        print text[name, i]
    }
    print "#endif"
}

function print_file(path, margin,    line) {
    while ((getline line < (root "/" path)) > 0) {
        sub(/@VERSION@/, version, line)
        print (line == "" ? margin == "" ? "" : " *" : margin line)
    }
}

function read_parts(    count, paths, i) {
    begin_part("CORE_")
    copy("include/paramlog.h")
    begin_part("DESCRIBE")
    copy("include/paramlog/describe.h")
    count = split(headers, paths)
    for (i = 1; i <= count; i++) {
        if (name_of(paths[i]) != "DESCRIBE") {
            begin_part(parts[++part_count] = name_of(paths[i]))
            copy(paths[i])
        }
    }
    begin_part(parts[++part_count] = "LIBRARY_")
    emit("#ifndef PARAMLOG_LIBRARY_H\n#define PARAMLOG_LIBRARY_H")
    emit("#pragma GCC visibility push(hidden)")
    copy_sources("everywhere")
    emit_conditional("#if PLG_OS_NONE")
    copy_sources("bare")
    emit_conditional("#else")
    copy_sources("hosted")
    emit_conditional("#endif")
    emit("#pragma GCC visibility pop\n#endif")
}

BEGIN {
    read_parts()
    for (p = 1; p <= part_count; p++) {
        mark_wanted(parts[p], parts[p])
    }
    wanted["CORE_"] = "!defined(PARAMLOG_H)"
    wanted["DESCRIBE"] = "defined(PARAMLOG_ENUM) || defined(PARAMLOG_FLAGS) || " \
        "defined(PARAMLOG_STRUCT) || defined(PARAMLOG_VIEW) || defined(PARAMLOG_PRINTER)"

    print_file("single/prologue.h.in", "")
    print "\n/*"
    print_file("COPYING", " * ")
    print " */"
    print_part("ACL") # it sets the gate
    print_part("CORE_")
    print_part("DESCRIBE") # before the parts define the same macros
    for (p = 1; p <= part_count; p++) {
        print_part(parts[p])
    }
}
