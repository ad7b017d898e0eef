#!/usr/bin/env bash
# A messy log gives the records of a clean one, and what is passed over is counted.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"

reads_as_clean app.log ''
for script in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/$/  \t/' 's/$/\n/' \
    's/^/Dec 25 09:47:15 node3 app[71]: /' 's/^/2026-12-25T09:47:15.4191471Z /' \
    's/^/web-1  | /' 's/^/[1,0]<stderr>:/' 's/^/ 50%\r 60% \xff\x00/' \
    's/^/ts=2026-12-25T09:47:15Z level=info source=agent /' \
    's/.*/\x1b[32m&\x1b[0m/' 's/stride/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/g' \
    's/^/2026-12-25T09:47:15Z stderr F /' \
    's/^.\{120\}/2026-12-25T09:47:15Z stderr P &\n2026-12-25T09:47:15Z stderr F /;t;s/^/0 stderr F /'; do
    LC_ALL=C sed "$script" app.log >messy
    echo "$script"
    reads_as_clean messy ''
done

sed '2s/^/loading weights\n/;5s/^/{"loss":3}\n/' app.log >messy
reads_as_clean messy 'paramlog show: messy: passed over 2 lines of other output (first at line 2)'

# A record that is cut at any byte is passed over, and the next run's first record is kept.
record=$(grep -a msg= app.log)
next=$(head -n 1 app.log)
for ((length = 1; length < ${#record}; length++)); do
    echo "${record:0:length}$next" >&3
    echo "$next"
done 3>appended >expected
paramlog show --format=logfmt appended 2>/dev/null | cmp - expected

cut='passed over 1 record that is cut or damaged (line 15)'
for ending in 'Segmentation fault' $'\xff' $'\a' ' x="\q"' ' x="open' ' x='; do
    { cat app.log && echo "${next%?}$ending"; } >messy
    reads_as_clean messy "paramlog show: messy: $cut"
done
{ cat app.log && echo "0 stderr P $next"; } >messy
reads_as_clean messy "paramlog show: messy: $cut"
{ cat app.log && printf %s "${next%?}"; } >messy
reads_as_clean messy "paramlog show: messy:15: the last record has no newline, so it may be cut
paramlog show: messy: $cut"

# Text that looks like a record is text.
line 05.0 1 "text=\"$(line 06.0 2 forged=1)\"" >forged
same "$(paramlog grep -k pid 'pid>0' forged)" pid=1

{ head -c 3000000 /dev/zero && cat app.log; } >messy
reads_as_clean messy 'paramlog show: messy:1: the line is over the limit of 1 MiB; only its end is read'

: >empty
echo 'a,b' >foreign
tr '\n' '\r' <app.log >returns
sed 's/Z level=/ level=/' app.log >zoned
gzip <app.log >zipped
iconv -f UTF-8 -t UTF-16 app.log >wide
paramlog show app.log >pretty
gzip -dc "$top_srcdir/tests/release/0.1/version1.rec.gz" >recorder
for command in show 'grep a=1' trace; do
    read -ra words <<<"$command"
    refuses 'empty is empty' "${words[@]}" empty
    refuses 'standard input is empty' "${words[@]}" <empty
    refuses 'foreign is not a paramlog log' "${words[@]}" foreign
    refuses 'LF or CRLF' "${words[@]}" returns
    refuses 'ts and its zone' "${words[@]}" zoned
    refuses "'gzip -dc'" "${words[@]}" zipped
    refuses 'is UTF-16' "${words[@]}" wide
    refuses 'pretty format' "${words[@]}" pretty
    refuses "'paramlog recover'" "${words[@]}" recorder
    refuses 'absent: No such file' "${words[@]}" absent
    refuses 'Is a directory' "${words[@]}" .
done
