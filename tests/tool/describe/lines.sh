#!/usr/bin/env bash
# A generated header compiles cleanly, logs every field, and follows only what it is told to.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

"${cc[@]}" -g -c types.c
describe() {
    paramlog describe types.o layer value node _Host wire twin -f 'net_*' -o described.h "$@"
}

describe
mapfile -t lines < <(logged log.c types.h)
same "${lines[0]}" "$(words layer.kernel.{width=3,height=5} layer.round=ROUND_UP \
    layer.origin.{x=1,y=2} layer.corners.{0.x=3,0.y=4,1.x=5,1.y=6} \
    layer.{mode=EXACT,fused=1,shift=-7,relu=true,inner.scale=0.5,tag=conv} \
    'layer.matrix=[[1,2],[3,4]]')"
same "${lines[1]}" 'wire.kind=7 wire.size=70000 wire.gain=1.5 tagged.tagged=1 aliased.aliased=2'
contains "${lines[2]}" 'host.file=0x10 host.lock="<'
contains "${lines[2]}" 'host.when.tv_sec=8 host.when.tv_nsec=9 '
contains "${lines[2]}" 'host.hook=null host._Flags=4'
same "${lines[3]}" "$(words value.{kind=1,text=0x10} label.text=ADDRESS)"
same "${lines[4]}" "$(words head.{name,next}=ADDRESS head.{graph,aliases.0}=0x10 \
    head.{aliases.1=null,dims=ADDRESS,rank=2})"
same "${lines[5]}" packet.length=1
contains "$(<described.h)" 'data: an array of unknown length'
contains "$(<described.h)" 'struct graph, id'
if grep -E 'STRUCT struct (_IO|__|secret|local|opaque)|(STRUCT|ENUM) [a-z ]*(paramlog_|pthread_)' described.h; then
    fail "described a type that belongs to the system, to paramlog or to a source file"
fi

# The union's string stays an address, though a rule matches it.
describe --follow '*.text' --follow 'node.n*' --follow node_s.dims:rank \
    --follow 'struct packet.data:length' --skip node.aliases --skip inner
mapfile -t lines < <(logged log.c types.h)
contains "${lines[0]}" 'layer.inner="<4 bytes>"'
same "${lines[3]}" 'value.kind=1 value.text=0x10 label.text=first'
same "${lines[4]}" "$(words head.name=head head.next.{name=tail,next=null,graph=0x10,'dims=[]',rank=0} \
    head.graph=0x10 'head.dims=[2,3]' head.rank=2)"
same "${lines[5]}" 'packet.length=1 packet.data=[9]'

describe --omit-zero --follow node_s.dims:rank --follow 'struct packet.data:length'
mapfile -t lines < <(logged log.c types.h)
contains "${lines[2]}" 'host.when.tv_nsec=9 host._Flags=4'
same "${lines[4]}" "$(words head.{name,next}=ADDRESS head.{graph,aliases.0}=0x10 \
    'head.dims=[2,3]' head.rank=2)"
same "${lines[5]}" 'packet.length=1 packet.data=[9]'
