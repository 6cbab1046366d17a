# format: fanout-plot/1
# To draw it again, in this folder: gnuplot allreduce-latency.gp
reset
set encoding utf8

# Columns: x, the median, and the two ends of its 95% interval.
$curve1 << END
8 0.006008 0.006008 0.006008
16 0.006016 0.006016 0.006016
32 0.006032 0.006032 0.006032
64 0.006064 0.006064 0.006064
128 0.006128 0.006128 0.006128
256 0.006256 0.006256 0.006256
512 0.006512 0.006512 0.006512
1024 0.007024 0.007024 0.007024
2048 0.008048 0.008048 0.008048
4096 0.010096 0.010096 0.010096
8192 0.014192 0.014192 0.014192
16384 0.022384 0.022384 0.022384
32768 0.038768 0.038768 0.038768
65536 0.071536 0.071536 0.071536
131072 0.137072 0.137072 0.137072
262144 0.268144 0.268144 0.268144
524288 0.530288 0.530288 0.530288
1048576 1.054576 1.054576 1.054576
2097152 2.103152 2.103152 2.103152
4194304 4.200304 4.200304 4.200304
8388608 8.394608 8.394608 8.394608
16777216 16.783216 16.783216 16.783216
END
$curve2 << END
8 0.0744744 0.0744744 0.0744744
16 0.0744744 0.0744744 0.0744744
32 0.0744744 0.0744744 0.0744744
64 0.0744744 0.0744744 0.0744744
128 0.0744744 0.0744744 0.0744744
256 0.0744744 0.0744744 0.0744744
512 0.0745488 0.0745488 0.0745488
1024 0.0746976 0.0746976 0.0746976
2048 0.0749952 0.0749952 0.0749952
4096 0.0755904 0.0755904 0.0755904
8192 0.0767808 0.0767808 0.0767808
16384 0.0791616 0.0791616 0.0791616
32768 0.0839232 0.0839232 0.0839232
65536 0.0934464 0.0934464 0.0934464
131072 0.1124928 0.1124928 0.1124928
262144 0.1505856 0.1505856 0.1505856
524288 0.2267712 0.2267712 0.2267712
1048576 0.3791424 0.3791424 0.3791424
2097152 0.6838848 0.6838848 0.6838848
4194304 1.2933696 1.2933696 1.2933696
8388608 2.5123392 2.5123392 2.5123392
16777216 4.9502784 4.9502784 4.9502784
END
$bound1 << END
8 0.0034056
16 0.0034064
32 0.003408
64 0.0034112
128 0.0034176
256 0.0034304
512 0.003456
1024 0.0035072
2048 0.0036096
4096 0.0038144
8192 0.004224
16384 0.0051491
32768 0.0099107
65536 0.0194339
131072 0.0384803
262144 0.0765731
524288 0.1527587
1048576 0.3051299
2097152 0.6098723
4194304 1.2193571
8388608 2.4383267
16777216 4.8762659
END

set border 3 linecolor rgb '#404040'
set tics nomirror out scale 0.7,0.35
set tics scale 0.5,0.25
unset key
set style fill transparent solid 0.16 noborder
x(v) = v > 0 ? v : 5.1694113225499692
set logscale x
set xrange [5.1694113225499692:25963832.170699261]
set xtics ('' 8 0, '' 16 1, '' 32 1, '' 64 0, '' 128 1, '' 256 1, '' 512 0, '' 1024 1, '' 2048 1, '' 4096 0, '' 8192 1, '' 16384 1, '' 32768 0, '' 65536 1, '' 131072 1, '' 262144 0, '' 524288 1, '' 1048576 1, '' 2097152 0, '' 4194304 1, '' 8388608 1, '' 16777216 0)
y(v) = v > 0 ? v : 0.0024237419256361681
set logscale y
set yrange [0.0024237419256361681:23.582098326989922]
set ytics ('' 0.003 1, '' 0.004 1, '' 0.005 0, '' 0.006 1, '' 0.007 1, '' 0.008 1, '' 0.009 1, '' 0.01 0, '' 0.02 0, '' 0.03 1, '' 0.04 1, '' 0.05 0, '' 0.06 1, '' 0.07 1, '' 0.08 1, '' 0.09 1, '' 0.1 0, '' 0.2 0, '' 0.3 1, '' 0.4 1, '' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 0, '' 3 1, '' 4 1, '' 5 0, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 0)

set terminal pngcairo size 1722,1006 fontscale 1.5 linewidth 2 pointscale 2 dashlength 1.5 font 'Helvetica,13' noenhanced
set output 'allreduce-latency'.'.png'
set style line 1 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 1.26
set style line 2 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 1.26
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 1.26
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'allreduce (double sum) on 32 PEs: modelled time' at screen 0.0151,0.9543 left font 'Helvetica,15.99' front
set label 'sim, full' at screen 0.0151,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.4335,0.0420 center front
set label 'Modelled time per call (ms)' at screen 0.0245,0.4918 center rotate front
set arrow from screen 0.7969,0.8627 to screen 0.8362,0.8627 nohead front linestyle 1
set label '' at screen 0.8166,0.8627 point linestyle 1 front
set label 'recursive-doubling' at screen 0.8422,0.8627 left front
set arrow from screen 0.7969,0.8304 to screen 0.8362,0.8304 nohead front linestyle 2
set label '' at screen 0.8166,0.8304 point linestyle 2 front
set label 'ring' at screen 0.8422,0.8304 left front
set arrow from screen 0.7969,0.7981 to screen 0.8362,0.7981 nohead front linestyle 41
set label 'lower bound' at screen 0.8422,0.7981 left front
set lmargin at screen 0.0897
set rmargin at screen 0.7773
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.005' at screen 0.0806,0.1657 right front
set label '0.01' at screen 0.0806,0.2242 right front
set label '0.02' at screen 0.0806,0.2826 right front
set label '0.05' at screen 0.0806,0.3598 right front
set label '0.1' at screen 0.0806,0.4183 right front
set label '0.2' at screen 0.0806,0.4767 right front
set label '0.5' at screen 0.0806,0.5540 right front
set label '1' at screen 0.0806,0.6124 right front
set label '2' at screen 0.0806,0.6708 right front
set label '5' at screen 0.0806,0.7481 right front
set label '10' at screen 0.0806,0.8065 right front
set label '20' at screen 0.0806,0.8650 right front
set label '8 B' at screen 0.1091,0.0762 center front
set label '64 B' at screen 0.2018,0.0762 center front
set label '512 B' at screen 0.2945,0.0762 center front
set label '4 KiB' at screen 0.3872,0.0762 center front
set label '32 KiB' at screen 0.4798,0.0762 center front
set label '256 KiB' at screen 0.5725,0.0762 center front
set label '2 MiB' at screen 0.6652,0.0762 center front
set label '16 MiB' at screen 0.7578,0.0762 center front
plot NaN, \
  $bound1 using (x($1)):(y($2)) with lines linestyle 41, \
  $curve1 using (x($1)):(y($2)) with linespoints linestyle 1 pointinterval 1, \
  $curve2 using (x($1)):(y($2)) with linespoints linestyle 2 pointinterval 1
unset label
unset multiplot
unset arrow
unset object
unset output
