/* Hostlists, slurm: and ibnet:. */
#include "base/file.h"
#include "base/memory.h"
#include "tests/support/topologies.h"
#include "topo/hostlist.h"

static const char *hosts_text(const topology *t)
{
    static char text[256];
    *text = '\0';
    for (int pe = 0; pe < t->network.pes; pe++)
        text_append(text, sizeof text, "%s%s", pe ? " " : "", topology_host(t, pe));
    return text;
}

static topology slurm_from(const char *text, int pes_per_node)
{
    write_file("t.conf", text);
    return opened("slurm:t.conf", NULL, pes_per_node);
}

static topology ibnet_from(const char *text, int pes_per_node)
{
    write_file("t.txt", text);
    return opened("ibnet:t.txt", NULL, pes_per_node);
}

static void hostlists_expand_as_in_slurm(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {{"", ""},
                                           {"a,,b c", "a b c "},
                                           {"n[08-10,7],x", "n08 n09 n10 n7 x "},
                                           {"n[9-10]-ib", "n9-ib n10-ib "},
                                           {"r[0-1].b[1,3]", "r0.b1 r0.b3 r1.b1 r1.b3 "}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        strings names = {0};
        char text[80] = "";
        assert_ok(hostlist_expand(CASES[i][0], &names, &error));
        for (size_t n = 0; n < names.count; n++)
            text_append(text, sizeof text, "%s ", names.items[n]);
        assert_string_equal(text, CASES[i][1]);
        strings_free(&names);
    }
    char long_name[MAX_HOST_NAME + 8] = "[9-10]";
    memset(long_name + strlen(long_name), 'n', MAX_HOST_NAME - 1);
    const char *const FAULTS[][2] = {{"n[1-2", "not a list of numbers"},
                                     {"n[]", "not a list of numbers"},
                                     {"n[a-c]", "not a list of numbers"},
                                     {"n[1-99999999999999999999]", "not a list of numbers"},
                                     {"n1]", "without its ["},
                                     {"n[3-1]", "runs backwards"},
                                     {"n[1-9999][1-9999]", "limit of 1048576 names"},
                                     {long_name, "limit of 255 characters"}};
    for (size_t i = 0; i < LENGTH(FAULTS); i++) {
        strings names = {0};
        assert_fails(hostlist_expand(FAULTS[i][0], &names, &error), FO_BAD_INPUT, FAULTS[i][1]);
        assert_int_equal(names.count, 0);
    }
}

static void slurm_gives_hosts_levels_and_routes(void **state)
{
    (void)state;
    assert_ok(file_make_folder("more", &error));
    write_file("more/leaves.conf", "Include last.conf");
    write_file("more/last.conf", "SwitchName=l1 Nodes=b,a,b");
    static const struct {
        const char *text;
        int pes_per_node;
        const char *hosts, *levels, *route, *warning;
    } CASES[] = {
        {"\xEF\xBB\xBF# racks\r\n  switchname = \"top\" SWITCHES=l[0-1] LinkSpeed=9 # both\r\n"
         "SwitchName=l0\tNodes=n1,\\ \r\nn2\r\n\r\ninclude more/leaves.conf\r\n",
         0, "n1 n2 b a", "aabb", "0 5 4 6 3", NULL},
        {"SwitchName=s Nodes=n[1-2]", 2, "n1 n1 n2 n2", "aabb", "0 4 6 5 3", NULL},
        /* One leaf hangs from the top itself. */
        {"SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3\nSwitchName=c Nodes=n4\n"
         "SwitchName=pod Switches=a,b\nSwitchName=top Switches=pod,c",
         0, "n1 n2 n3 n4", "aabc aaab", "0 4 7 8 6 3", NULL},
        /* The host on both leaves does not forward. */
        {"SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[2-3]", 0, "n1 n2 n3", "", "0 3 5 4 2",
         "the largest lacks n3; a switch is assumed"},
        {"SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[2-3]\nSwitchName=c Switches=a,b", 2,
         "n1 n1 n2 n2 n3 n3", "aabbcc", "0 6 9 11 10 8 5", NULL},
        {"BlockSizes=2,4,64\nBlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\n"
         "BlockName=c Nodes=n[5-6]",
         0, "n1 n2 n3 n4 n5 n6", "aabbcc aaaabb", "0 6 9 11 10 8 5", NULL},
        {"BlockName=a Nodes=n[1-2]\nBlockName=none\nBlockName=b Nodes=n3", 0, "n1 n2 n3", "aab",
         "0 3 6 5 2", NULL},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        topology t = slurm_from(CASES[i].text, CASES[i].pes_per_node);
        assert_string_equal(hosts_text(&t), CASES[i].hosts);
        assert_string_equal(levels_text(&t), CASES[i].levels);
        assert_string_equal(route_text(&t, 0, t.network.pes - 1), CASES[i].route);
        assert_close(hop_from(&t, t.network.pes + t.network.switches - 1, 0).bandwidth_gbs, 10);
        assert_int_equal(t.warnings.count, CASES[i].warning != NULL);
        if (CASES[i].warning)
            assert_holds(t.warnings.items[0], CASES[i].warning);
        topology_close(&t);
    }
}

/* Hierarchical algorithms send only between the first PEs of hosts, so those must be spread too. */
static void slurm_uses_every_root(void **state)
{
    (void)state;
    static const char TEXT[] = "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]\n"
                               "SwitchName=s Switches=a,b\nSwitchName=t Switches=a,b";
    topology t = slurm_from(TEXT, 1);
    assert_int_equal(most_on_a_cable(&t, 2), 1);
    topology_close(&t);
    t = slurm_from(TEXT, 2);
    assert_int_equal(most_on_a_cable(&t, 4), 2);
    assert_string_equal(route_text(&t, 0, 4), "0 8 12 14 13 10 4");
    assert_string_equal(route_text(&t, 2, 6), "2 9 12 15 13 11 6");
    topology_close(&t);
}

static void slurm_faults_are_named_with_their_line(void **state)
{
    (void)state;
#define LEAF "SwitchName=a Nodes=n1\n"
#define BLOCK "BlockName=a Nodes=n1\n"
    write_file("loop.conf", "Include t.conf");
    write_file("bad.conf", "\n\nSwitchName=b");
    static const char *const CASES[][2] = {
        {"# nothing", "t.conf lists no nodes"},
        {LEAF LEAF, "t.conf:2: a is already defined at t.conf:1"},
        {LEAF "SwitchName=b Switches=a,c", "t.conf:2: no line defines the switch c"},
        {LEAF "SwitchName=b Switches=a,c\nSwitchName=c Switches=b",
         "t.conf:2: switch b is among its own"},
        {LEAF "SwitchName=b Switches=b", "t.conf:2: switch b is among its own"},
        {LEAF "SwitchName=b Switches=a Nodes=n2", "t.conf:2: switch b must have either"},
        {"SwitchName=a \\\nNodes=n1\nNodes=n2", "t.conf:3: the line lacks SwitchName"},
        {LEAF "SwitchName=b Node=n2", "t.conf:2: unknown key \"Node\"; did you mean \"Nodes\""},
        {LEAF "SwitchName=b Nodes=n2, n3", "t.conf:2: \"n3\" is not of the form KEY=VALUE"},
        {LEAF "SwitchName=b Nodes=n2 Nodes=n3", "t.conf:2: Nodes is given twice"},
        {LEAF "SwitchName=b Nodes=\"n2", "t.conf:2: the quote after Nodes= is not closed"},
        {LEAF "SwitchName=b Nodes=n[2-", "t.conf:2: \"[2-\" is not a list"},
        {LEAF "SwitchName=b Nodes=n2 LinkSpeed=fast", "t.conf:2: LinkSpeed"},
        {LEAF "SwitchName=b Nodes= LinkSpeed=1", "t.conf:2: \"LinkSpeed=1\" is no host's name"},
        {LEAF "SwitchName=b Nodes=n2\xC2\xA0", "is not plain ASCII"},
        {LEAF BLOCK, "t.conf:2: a file has switches or blocks"},
        {BLOCK "BlockName=b Nodes=n1", "t.conf:2: n1 is in an earlier block"},
        {BLOCK "BlockSizes=2,6", "t.conf:2: BlockSizes: 6 is not"},
        {"\nRingName=r Nodes=n[1-4]", "t.conf:2: RingName is not supported"},
        {"---\n- topology: a", "t.conf:1: this looks like topology.yaml"},
        {LEAF "Include bad.conf", "bad.conf:3: switch b must have either"},
        {LEAF "Include missing.conf", "t.conf:2: cannot read missing.conf"},
        {LEAF "Include t.conf", "t.conf:2: the file includes itself"},
        {"Include loop.conf", "Include is over the limit"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("t.conf", CASES[i][0]);
        assert_topology_refused("slurm:t.conf", NULL, CASES[i][1]);
    }
    assert_topology_refused("slurm", NULL, "give its file, as in slurm:FILE");
    char deep[4096] = "SwitchName=s0 Nodes=n1\n";
    for (int i = 1; i <= 64; i++)
        text_append(deep, sizeof deep, "SwitchName=s%d Switches=s%d\n", i, i - 1);
    write_file("t.conf", deep);
    assert_topology_refused("slurm:t.conf", NULL,
                            "t.conf:65: the tree has more than the limit of 64");
}

/* n9 has an adapter on each leaf. Of the three cables between the leaves, one is slow. */
static const char FABRIC[] =
    "#\n# Topology file\n\nChassis 1 (guid 0x1)\n\nvendid=0x2c9\nswitchguid=0xa(a)\n"
    "Switch\t36 \"S-a\"\t\t# \"leaf #1 4xSDR\" base port 0 lid 1 lmc 0\n"
    "[1]\t\"H-1\"[1](1) \t\t# \"n10 mlx5_0\" lid 7 4xHDR s=4 w=2\n"
    "[2]\t\"H-2\"[1](2) \t\t# \"n9 mlx5_0\" lid 8 4xFDR10\n"
    "[3][ext 1]\t\"S-b\"[3][ext 2]\t\t# \"leaf\" lid 2 1xEDR\n"
    "[4]\t\"S-b\"[4]\t\t# \"leaf\" lid 2 4xEDR\n"
    "[5]\t\"S-b\"[5]\t\t# \"leaf\" lid 2 4xEDR\n"
    "[6]\t\"R-1\"[1](9)\t\t# \"router\" lid 9 4xEDR\n"
    "[36]\t\"H-f\"[1](f)\t\t# \"Mellanox Technologies Aggregation Node\" lid 3 4xHDR\n\n"
    "Non-Chassis Nodes\n\n"
    "Switch\t36 \"S-b\"\t\t# \"leaf\" base port 0 lid 2 lmc 0\n"
    "[1]\t\"H-3\"[1](3)\t\t# \"n9 mlx5_1\" lid 5 4xFDR\n"
    "[2]\t\"H-4\"[1](4)\t\t# \"n11 HCA-1\" lid 6 4xNDR\n"
    "[4]\t\"S-a\"[4]\t\t# \"leaf #1 4xSDR\" lid 1 4xEDR\n"
    "[6]\t\"H-5\"[1](5)\t\t# \"n12 HCA-1\" lid 4 4x???\n\n"
    "Ca\t1 \"H-1\"\t\t# \"n10 mlx5_0\"\n"
    "[1](1) \t\"S-a\"[1]\t\t# lid 7 lmc 0 \"leaf #1 4xSDR\" lid 1 4xHDR\n\n"
    "Ca 1 \"H-2\" # \"n9 mlx5_0\"\nCa 1 \"H-3\" # \"n9 mlx5_1\"\nCa 1 \"H-4\" # \"n11 HCA-1\"\n"
    "Ca 1 \"H-5\" # \"n12 HCA-1\"\nRt 1 \"R-1\" # \"router\"\n"
    "Ca 1 \"H-f\" # \"Mellanox Technologies Aggregation Node\"\n";

static void ibnet_gives_hosts_speeds_and_cables(void **state)
{
    (void)state;
    topology t = ibnet_from(FABRIC, 0);
    assert_string_equal(hosts_text(&t), "n9 n10 n11 n12");
    assert_int_equal(t.network.switches, 2);
    assert_close(hop_from(&t, 0, 1).bandwidth_gbs, 5);
    assert_close(hop_from(&t, 0, 2).bandwidth_gbs, 6.82);
    assert_close(hop_from(&t, 1, 2).bandwidth_gbs, 25);
    assert_close(hop_from(&t, 3, 2).bandwidth_gbs, 10);
    assert_close(t.network.costs.injection_gbs, 50);
    assert_string_equal(route_text(&t, 1, 2), "1 4 5 2");
    assert_close(hop_from(&t, 4, 2).bandwidth_gbs, 12.5);
    assert_close(hop_from(&t, 4, 3).bandwidth_gbs, 12.5);
    assert_int_not_equal(topology_cable(&t, 4, 2), topology_cable(&t, 4, 3));
    assert_int_equal(t.warnings.count, 1);
    assert_holds(t.warnings.items[0], "no speed is known for 1 of its 8 cables");
    topology_close(&t);
    t = opened("ibnet:t.txt", "bandwidth_gbs=1,uplink.bandwidth_gbs=2", 2);
    assert_string_equal(route_text(&t, 2, 4), "2 9 12 13 10 4");
    assert_close(hop_from(&t, 9, 4).bandwidth_gbs, 25);
    assert_close(hop_from(&t, 12, 4).bandwidth_gbs, 2);
    assert_close(hop_from(&t, 11, 4).bandwidth_gbs, 1);
    topology_close(&t);
}

#define SWITCH "Switch 8 \"S\"\n[1] \"A\"[1]\n[2] \"B\"[1]\n"

static void an_adapter_without_a_host_name_is_a_host(void **state)
{
    (void)state;
    static const struct {
        const char *text, *hosts;
        size_t warnings;
    } CASES[] = {
        {SWITCH "Hca 2 \"B\"\nHca 2 \"A\"", "A B", 0},
        {SWITCH "Ca 2 \"A\" # \"MT4129 ConnectX7  Mellanox Technologies\"\nCa 2 \"B\" # \"n1\"",
         "n1 A", 1},
        {SWITCH "Ca 2 \"A\" # \"localhost HCA-1\"\nCa 2 \"B\" # \"localhost HCA-1\"", "A B", 1},
        {SWITCH "Ca 2 \"A\" # \"n1\"\nCa 2 \"B\" # \"n1\"", "n1", 0},
        {"Ca 1 \"A\"\n[1] \"B\"[1]\nCa 1 \"B\"", "A B", 0},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        topology t = ibnet_from(CASES[i].text, 0);
        assert_string_equal(hosts_text(&t), CASES[i].hosts);
        assert_int_equal(t.warnings.count, CASES[i].warnings);
        topology_close(&t);
        t = ibnet_from(CASES[i].text, 3);
        topology_close(&t);
    }
}

static void ibnet_faults_are_named_with_their_line(void **state)
{
    (void)state;
#define BOTH SWITCH "Ca 1 \"A\"\nCa 1 \"B\"\n"
    static const char *const CASES[][2] = {
        {"", "t.txt has no Ca record"},
        {"\n[1] \"A\"[1]", "t.txt:2: a port comes before"},
        {"\nibwarn: no port", "t.txt:2: \"ibwarn: no port\" is no line of a record"},
        {"\nSwitch \"S\"", "t.txt:2: a record starts with"},
        {"\nSwitch 8 \"S", "t.txt:2: a record starts with"},
        {SWITCH "[3] \"C\"", "t.txt:4: write a port as"},
        {SWITCH "Ca 1 \"A\"", "t.txt:3: \"B\" has no record"},
        {BOTH "Ca 1 \"A\"", "t.txt:6: \"A\" already has a record, at line 4"},
        {BOTH "[2] \"S\"[3]", "t.txt:6: \"B\" has no port 2, only 1"},
        {BOTH "[1] \"S\"[3]", "t.txt:6: line 3 has another cable in port 1 of \"B\""},
        {BOTH "[1] \"S\"[2]\n[1] \"S\"[2]", "t.txt:7: port 1 is listed twice"},
        {BOTH "Ca 1 \"C\"", "t.txt:6: the fabric is disconnected: no switches join C"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("t.txt", CASES[i][0]);
        assert_topology_refused("ibnet:t.txt", NULL, CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hostlists_expand_as_in_slurm),
        test_in_folder(slurm_gives_hosts_levels_and_routes),
        test_in_folder(slurm_uses_every_root),
        test_in_folder(slurm_faults_are_named_with_their_line),
        test_in_folder(ibnet_gives_hosts_speeds_and_cables),
        test_in_folder(an_adapter_without_a_host_name_is_a_host),
        test_in_folder(ibnet_faults_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
