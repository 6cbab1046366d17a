# Adds to the table of ratios.awk the time that the testbed's busiest link needs, and the drop-in's
# time over that. A frame of 1,514 bytes carries 1,448 of data; acknowledgements are not counted.
function link_us(bytes, mbit) { return bytes * 8 / mbit * 1514 / 1448 }

# The least that the link of some group must carry, among `groups` groups of which the smallest has
# `smallest` ranks.
function least_bytes(collective, bytes, groups, smallest) {
    if (groups == 1) return 0
    if (collective == "allreduce") return bytes * 2 * (groups - 1) / groups
    return collective == "allgather" ? bytes * (hosts * per_host - smallest) : bytes
}

BEGIN {
    smallest_rack = hosts = split(racks, rack_of, ",")
    for (h = 1; h <= hosts; h++) rack_count += !size[rack_of[h]]++
    for (r in size) if (size[r] < smallest_rack) smallest_rack = size[r]
}
NR == 1 { printf "%s %12s %9s\n", $0, "bound, us", "/ bound"; next }
NF == 5 {
    nic = link_us(least_bytes($1, $2, hosts, per_host), host_mbit)
    uplink = link_us(least_bytes($1, $2, rack_count, smallest_rack * per_host), uplink_mbit)
    bound = nic > uplink ? nic : uplink
    printf "%s %12.0f %9.2f\n", $0, bound, $4 / bound
    next
}
{ print }
