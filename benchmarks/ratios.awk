# Sums up lines of "operation bytes their_us our_us", one for each point and launch, by medians.
# The variables `theirs` and `ours` head the columns. `by_operation` adds each operation's mean.
function median(values, point, n,    i, j, v, sorted) {
    for (i = 1; i <= n; i++) {
        v = values[point, i]
        for (j = i; j > 1 && sorted[j - 1] > v; j--) sorted[j] = sorted[j - 1]
        sorted[j] = v
    }
    return sorted[int((n + 1) / 2)]
}
NF == 4 {
    point = sprintf("%-20s %9s", $1, $2)
    if ((n = ++seen[point]) == 1) order[++points] = point
    group_of[point] = by_operation ? $1 ": " : ""
    their_us[point, n] = $3; our_us[point, n] = $4; ratio[point, n] = $3 / $4
}
END {
    printf "%-20s %9s %12s %12s %9s\n", "", "bytes", theirs ", us", ours ", us", "speed-up"
    for (i = 1; i <= points; i++) {
        p = order[i]; g = group_of[p]; r = median(ratio, p, seen[p])
        printf "%s %12.3f %12.3f %9.2f\n", p, median(their_us, p, seen[p]), median(our_us, p, seen[p]), r
        if (p ~ /counts/) continue
        if (!sizes[g]++) groups[++group_count] = g
        logs[g] += log(r)
        if (!least[g] || r < least[g]) least[g] = r
    }
    for (i = 1; i <= group_count; i++) {
        g = groups[i]
        printf "%sgeometric mean of %d points: %.2f; least: %.2f\n", g, sizes[g], exp(logs[g] / sizes[g]), least[g]
    }
}
