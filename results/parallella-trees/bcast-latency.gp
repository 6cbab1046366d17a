# format: fanout-plot/1
# To draw it again, in this folder: gnuplot bcast-latency.gp
reset
set encoding utf8

# Columns: x, the median, and the two ends of its 95% interval.
$curve1 << END
8 0.243333333 0.243333333 0.243333333
16 0.276666667 0.276666667 0.276666667
32 0.37 0.37 0.37
64 0.568333333 0.568333333 0.568333333
128 1.11666667 1.11666667 1.11666667
256 1.92166667 1.92166667 1.92166667
512 3.52166667 3.52166667 3.52166667
1024 6.71666667 6.71666667 6.71666667
2048 13.1216667 13.1216667 13.1216667
4096 25.9216667 25.9216667 25.9216667
8192 51.5166667 51.5166667 51.5166667
END
$curve2 << END
8 0.138333333 0.138333333 0.138333333
16 0.138333333 0.138333333 0.138333333
32 0.185 0.185 0.185
64 0.255 0.255 0.255
128 0.465 0.465 0.465
256 0.79 0.79 0.79
512 1.43333333 1.43333333 1.43333333
1024 2.705 2.705 2.705
2048 5.27 5.27 5.27
4096 10.3933333 10.3933333 10.3933333
8192 20.625 20.625 20.625
END
$curve3 << END
8 0.115 0.115 0.115
16 0.115 0.115 0.115
32 0.148333333 0.148333333 0.148333333
64 0.195 0.195 0.195
128 0.325 0.325 0.325
256 0.533333333 0.533333333 0.533333333
512 0.955 0.955 0.955
1024 1.81833333 1.81833333 1.81833333
2048 3.52 3.52 3.52
4096 6.92833333 6.92833333 6.92833333
8192 13.765 13.765 13.765
END
$curve4 << END
8 0.115 0.115 0.115
16 0.115 0.115 0.115
32 0.148333333 0.148333333 0.148333333
64 0.195 0.195 0.195
128 0.325 0.325 0.325
256 0.533333333 0.533333333 0.533333333
512 0.955 0.955 0.955
1024 1.81833333 1.81833333 1.81833333
2048 3.52 3.52 3.52
4096 6.92833333 6.92833333 6.92833333
8192 13.765 13.765 13.765
END
$curve5 << END
8 0.15 0.15 0.15
16 0.161666667 0.161666667 0.161666667
32 0.196666667 0.196666667 0.196666667
64 0.255 0.255 0.255
128 0.338333333 0.338333333 0.338333333
256 0.49 0.49 0.49
512 0.716666667 0.716666667 0.716666667
1024 1.305 1.305 1.305
2048 2.16166667 2.16166667 2.16166667
4096 3.795 3.795 3.795
8192 6.825 6.825 6.825
END
$curve6 << END
8 0.138333333 0.138333333 0.138333333
16 0.148333333 0.148333333 0.148333333
32 0.185 0.185 0.185
64 0.23 0.23 0.23
128 0.358333333 0.358333333 0.358333333
256 0.408333333 0.408333333 0.408333333
512 0.723333333 0.723333333 0.723333333
1024 1.18 1.18 1.18
2048 2.035 2.035 2.035
4096 3.55666667 3.55666667 3.55666667
8192 6.59 6.59 6.59
END
$curve7 << END
8 0.101666667 0.101666667 0.101666667
16 0.113333333 0.113333333 0.113333333
32 0.148333333 0.148333333 0.148333333
64 0.193333333 0.193333333 0.193333333
128 0.266666667 0.266666667 0.266666667
256 0.373333333 0.373333333 0.373333333
512 0.631666667 0.631666667 0.631666667
1024 0.993333333 0.993333333 0.993333333
2048 1.76666667 1.76666667 1.76666667
4096 3.27833333 3.27833333 3.27833333
8192 6.145 6.145 6.145
END
$curve8 << END
8 0.36 0.36 0.36
16 0.37 0.37 0.37
32 0.533333333 0.533333333 0.533333333
64 0.71 0.71 0.71
128 1.08333333 1.08333333 1.08333333
256 1.22333333 1.22333333 1.22333333
512 1.37666667 1.37666667 1.37666667
1024 1.67166667 1.67166667 1.67166667
2048 2.25166667 2.25166667 2.25166667
4096 3.42333333 3.42333333 3.42333333
8192 5.77666667 5.77666667 5.77666667
END
$curve9 << END
8 0.36 0.36 0.36
16 0.371666667 0.371666667 0.371666667
32 0.408333333 0.408333333 0.408333333
64 0.488333333 0.488333333 0.488333333
128 0.56 0.56 0.56
256 0.696666667 0.696666667 0.696666667
512 0.886666667 0.886666667 0.886666667
1024 1.27166667 1.27166667 1.27166667
2048 1.89833333 1.89833333 1.89833333
4096 3.42333333 3.42333333 3.42333333
8192 5.77666667 5.77666667 5.77666667
END
$curve10 << END
8 0.16 0.16 0.16
16 0.19 0.19 0.19
32 0.201666667 0.201666667 0.201666667
64 0.251666667 0.251666667 0.251666667
128 0.321666667 0.321666667 0.321666667
256 0.473333333 0.473333333 0.473333333
512 0.566666667 0.566666667 0.566666667
1024 0.968333333 0.968333333 0.968333333
2048 1.55666667 1.55666667 1.55666667
4096 2.79333333 2.79333333 2.79333333
8192 4.87666667 4.87666667 4.87666667
END

set border 3 linecolor rgb '#404040'
set tics nomirror out scale 0.7,0.35
set tics scale 0.5,0.25
unset key
set style fill transparent solid 0.16 noborder
x(v) = v > 0 ? v : 6.4980191708498847
set logscale x
set xrange [6.4980191708498847:10085.53503412156]
set xtics ('' 8 0, '' 16 0, '' 32 0, '' 64 0, '' 128 0, '' 256 0, '' 512 0, '' 1024 0, '' 2048 0, '' 4096 0, '' 8192 0)
y(v) = v > 0 ? v : 0.079247910341974828
set logscale y
set yrange [0.079247910341974828:66.090421510644617]
set ytics ('' 0.08 1, '' 0.09 1, '' 0.1 0, '' 0.2 0, '' 0.3 1, '' 0.4 1, '' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 0, '' 3 1, '' 4 1, '' 5 0, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 0, '' 30 1, '' 40 1, '' 50 0, '' 60 1)

set terminal svg size 944,503 background 'white' font 'Helvetica,13' noenhanced
set output 'bcast-latency'.'.svg'
set style line 1 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 0.80
set style line 2 linecolor rgb '#009E73' linewidth 1.20 dashtype (2,4) pointtype 8 pointsize 0.80
set style line 3 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 0.80
set style line 4 linecolor rgb '#CC79A7' linewidth 1.20 dashtype (10,4,2,4) pointtype 12 pointsize 0.80
set style line 5 linecolor rgb '#56B4E9' linewidth 1.20 dashtype (10,4,2,4,2,4) pointtype 10 pointsize 0.80
set style line 6 linecolor rgb '#E69F00' linewidth 1.20 dashtype (5,5) pointtype 2 pointsize 0.80
set style line 7 linecolor rgb '#0072B2' linewidth 1.20 dashtype solid pointtype 13 pointsize 0.80
set style line 8 linecolor rgb '#000000' linewidth 1.20 dashtype (20,5) pointtype 1 pointsize 0.80
set style line 9 linecolor rgb '#882255' linewidth 1.20 dashtype (5,4,2,4) pointtype 3 pointsize 0.80
set style line 10 linecolor rgb '#D55E00' linewidth 1.20 dashtype (4,8) pointtype 11 pointsize 0.80
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 0.80
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'bcast on 16 PEs: emulated time' at screen 0.0138,0.9543 left font 'Helvetica,15.99' front
set label 'epiphany-emu, parallella, root 0' at screen 0.0138,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.3899,0.0420 center front
set label 'Emulated time per call (µs)' at screen 0.0224,0.4918 center rotate front
set arrow from screen 0.7266,0.8627 to screen 0.7624,0.8627 nohead front linestyle 1
set label '' at screen 0.7445,0.8627 point linestyle 1 front
set label 'star' at screen 0.7680,0.8627 left front
set arrow from screen 0.7266,0.8304 to screen 0.7624,0.8304 nohead front linestyle 2
set label '' at screen 0.7445,0.8304 point linestyle 2 front
set label 'knomial' at screen 0.7680,0.8304 left front
set arrow from screen 0.7266,0.7981 to screen 0.7624,0.7981 nohead front linestyle 3
set label '' at screen 0.7445,0.7981 point linestyle 3 front
set label 'binomial' at screen 0.7680,0.7981 left front
set arrow from screen 0.7266,0.7658 to screen 0.7624,0.7658 nohead front linestyle 4
set label '' at screen 0.7445,0.7658 point linestyle 4 front
set label 'dimension-binomial' at screen 0.7680,0.7658 left front
set arrow from screen 0.7266,0.7335 to screen 0.7624,0.7335 nohead front linestyle 5
set label '' at screen 0.7445,0.7335 point linestyle 5 front
set label 'dimension-ordered' at screen 0.7680,0.7335 left front
set arrow from screen 0.7266,0.7012 to screen 0.7624,0.7012 nohead front linestyle 6
set label '' at screen 0.7445,0.7012 point linestyle 6 front
set label 'binary' at screen 0.7680,0.7012 left front
set arrow from screen 0.7266,0.6689 to screen 0.7624,0.6689 nohead front linestyle 7
set label '' at screen 0.7445,0.6689 point linestyle 7 front
set label 'circulant' at screen 0.7680,0.6689 left front
set arrow from screen 0.7266,0.6366 to screen 0.7624,0.6366 nohead front linestyle 8
set label '' at screen 0.7445,0.6366 point linestyle 8 front
set label 'trees/snake.json:segment=128' at screen 0.7680,0.6366 left front
set arrow from screen 0.7266,0.6042 to screen 0.7624,0.6042 nohead front linestyle 9
set label '' at screen 0.7445,0.6042 point linestyle 9 front
set label 'snake' at screen 0.7680,0.6042 left front
set arrow from screen 0.7266,0.5719 to screen 0.7624,0.5719 nohead front linestyle 10
set label '' at screen 0.7445,0.5719 point linestyle 10 front
set label 'double-binary-tree' at screen 0.7680,0.5719 left front
set lmargin at screen 0.0642
set rmargin at screen 0.7156
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.1' at screen 0.0559,0.1314 right front
set label '0.2' at screen 0.0559,0.2112 right front
set label '0.5' at screen 0.0559,0.3167 right front
set label '1' at screen 0.0559,0.3965 right front
set label '2' at screen 0.0559,0.4762 right front
set label '5' at screen 0.0559,0.5817 right front
set label '10' at screen 0.0559,0.6615 right front
set label '20' at screen 0.0559,0.7413 right front
set label '50' at screen 0.0559,0.8467 right front
set label '8 B' at screen 0.0826,0.0762 center front
set label '16 B' at screen 0.1441,0.0762 center front
set label '32 B' at screen 0.2055,0.0762 center front
set label '64 B' at screen 0.2670,0.0762 center front
set label '128 B' at screen 0.3284,0.0762 center front
set label '256 B' at screen 0.3899,0.0762 center front
set label '512 B' at screen 0.4514,0.0762 center front
set label '1 KiB' at screen 0.5128,0.0762 center front
set label '2 KiB' at screen 0.5743,0.0762 center front
set label '4 KiB' at screen 0.6357,0.0762 center front
set label '8 KiB' at screen 0.6972,0.0762 center front
plot NaN, \
  $curve1 using (x($1)):(y($2)) with linespoints linestyle 1 pointinterval 1, \
  $curve2 using (x($1)):(y($2)) with linespoints linestyle 2 pointinterval 1, \
  $curve3 using (x($1)):(y($2)) with linespoints linestyle 3 pointinterval 1, \
  $curve4 using (x($1)):(y($2)) with linespoints linestyle 4 pointinterval 1, \
  $curve5 using (x($1)):(y($2)) with linespoints linestyle 5 pointinterval 1, \
  $curve6 using (x($1)):(y($2)) with linespoints linestyle 6 pointinterval 1, \
  $curve7 using (x($1)):(y($2)) with linespoints linestyle 7 pointinterval 1, \
  $curve8 using (x($1)):(y($2)) with linespoints linestyle 8 pointinterval 1, \
  $curve9 using (x($1)):(y($2)) with linespoints linestyle 9 pointinterval 1, \
  $curve10 using (x($1)):(y($2)) with linespoints linestyle 10 pointinterval 1
unset label
unset multiplot
unset arrow
unset object

set terminal pngcairo size 1888,1006 fontscale 1.5 linewidth 2 pointscale 2 dashlength 1.5 font 'Helvetica,13' noenhanced
set output 'bcast-latency'.'.png'
set style line 1 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 1.26
set style line 2 linecolor rgb '#009E73' linewidth 1.20 dashtype (2,4) pointtype 8 pointsize 1.26
set style line 3 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 1.26
set style line 4 linecolor rgb '#CC79A7' linewidth 1.20 dashtype (10,4,2,4) pointtype 12 pointsize 1.26
set style line 5 linecolor rgb '#56B4E9' linewidth 1.20 dashtype (10,4,2,4,2,4) pointtype 10 pointsize 1.26
set style line 6 linecolor rgb '#E69F00' linewidth 1.20 dashtype (5,5) pointtype 2 pointsize 1.26
set style line 7 linecolor rgb '#0072B2' linewidth 1.20 dashtype solid pointtype 13 pointsize 1.26
set style line 8 linecolor rgb '#000000' linewidth 1.20 dashtype (20,5) pointtype 1 pointsize 1.26
set style line 9 linecolor rgb '#882255' linewidth 1.20 dashtype (5,4,2,4) pointtype 3 pointsize 1.26
set style line 10 linecolor rgb '#D55E00' linewidth 1.20 dashtype (4,8) pointtype 11 pointsize 1.26
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 1.26
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'bcast on 16 PEs: emulated time' at screen 0.0138,0.9543 left font 'Helvetica,15.99' front
set label 'epiphany-emu, parallella, root 0' at screen 0.0138,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.3899,0.0420 center front
set label 'Emulated time per call (µs)' at screen 0.0224,0.4918 center rotate front
set arrow from screen 0.7266,0.8627 to screen 0.7624,0.8627 nohead front linestyle 1
set label '' at screen 0.7445,0.8627 point linestyle 1 front
set label 'star' at screen 0.7680,0.8627 left front
set arrow from screen 0.7266,0.8304 to screen 0.7624,0.8304 nohead front linestyle 2
set label '' at screen 0.7445,0.8304 point linestyle 2 front
set label 'knomial' at screen 0.7680,0.8304 left front
set arrow from screen 0.7266,0.7981 to screen 0.7624,0.7981 nohead front linestyle 3
set label '' at screen 0.7445,0.7981 point linestyle 3 front
set label 'binomial' at screen 0.7680,0.7981 left front
set arrow from screen 0.7266,0.7658 to screen 0.7624,0.7658 nohead front linestyle 4
set label '' at screen 0.7445,0.7658 point linestyle 4 front
set label 'dimension-binomial' at screen 0.7680,0.7658 left front
set arrow from screen 0.7266,0.7335 to screen 0.7624,0.7335 nohead front linestyle 5
set label '' at screen 0.7445,0.7335 point linestyle 5 front
set label 'dimension-ordered' at screen 0.7680,0.7335 left front
set arrow from screen 0.7266,0.7012 to screen 0.7624,0.7012 nohead front linestyle 6
set label '' at screen 0.7445,0.7012 point linestyle 6 front
set label 'binary' at screen 0.7680,0.7012 left front
set arrow from screen 0.7266,0.6689 to screen 0.7624,0.6689 nohead front linestyle 7
set label '' at screen 0.7445,0.6689 point linestyle 7 front
set label 'circulant' at screen 0.7680,0.6689 left front
set arrow from screen 0.7266,0.6366 to screen 0.7624,0.6366 nohead front linestyle 8
set label '' at screen 0.7445,0.6366 point linestyle 8 front
set label 'trees/snake.json:segment=128' at screen 0.7680,0.6366 left front
set arrow from screen 0.7266,0.6042 to screen 0.7624,0.6042 nohead front linestyle 9
set label '' at screen 0.7445,0.6042 point linestyle 9 front
set label 'snake' at screen 0.7680,0.6042 left front
set arrow from screen 0.7266,0.5719 to screen 0.7624,0.5719 nohead front linestyle 10
set label '' at screen 0.7445,0.5719 point linestyle 10 front
set label 'double-binary-tree' at screen 0.7680,0.5719 left front
set lmargin at screen 0.0642
set rmargin at screen 0.7156
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.1' at screen 0.0559,0.1314 right front
set label '0.2' at screen 0.0559,0.2112 right front
set label '0.5' at screen 0.0559,0.3167 right front
set label '1' at screen 0.0559,0.3965 right front
set label '2' at screen 0.0559,0.4762 right front
set label '5' at screen 0.0559,0.5817 right front
set label '10' at screen 0.0559,0.6615 right front
set label '20' at screen 0.0559,0.7413 right front
set label '50' at screen 0.0559,0.8467 right front
set label '8 B' at screen 0.0826,0.0762 center front
set label '16 B' at screen 0.1441,0.0762 center front
set label '32 B' at screen 0.2055,0.0762 center front
set label '64 B' at screen 0.2670,0.0762 center front
set label '128 B' at screen 0.3284,0.0762 center front
set label '256 B' at screen 0.3899,0.0762 center front
set label '512 B' at screen 0.4514,0.0762 center front
set label '1 KiB' at screen 0.5128,0.0762 center front
set label '2 KiB' at screen 0.5743,0.0762 center front
set label '4 KiB' at screen 0.6357,0.0762 center front
set label '8 KiB' at screen 0.6972,0.0762 center front
plot NaN, \
  $curve1 using (x($1)):(y($2)) with linespoints linestyle 1 pointinterval 1, \
  $curve2 using (x($1)):(y($2)) with linespoints linestyle 2 pointinterval 1, \
  $curve3 using (x($1)):(y($2)) with linespoints linestyle 3 pointinterval 1, \
  $curve4 using (x($1)):(y($2)) with linespoints linestyle 4 pointinterval 1, \
  $curve5 using (x($1)):(y($2)) with linespoints linestyle 5 pointinterval 1, \
  $curve6 using (x($1)):(y($2)) with linespoints linestyle 6 pointinterval 1, \
  $curve7 using (x($1)):(y($2)) with linespoints linestyle 7 pointinterval 1, \
  $curve8 using (x($1)):(y($2)) with linespoints linestyle 8 pointinterval 1, \
  $curve9 using (x($1)):(y($2)) with linespoints linestyle 9 pointinterval 1, \
  $curve10 using (x($1)):(y($2)) with linespoints linestyle 10 pointinterval 1
unset label
unset multiplot
unset arrow
unset object
unset output
