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

title = 'bcast on 16 PEs: emulated time'
subtitle = 'epiphany-emu, parallella, root 0'
set xlabel 'Message size'
set border 3 linecolor rgb '#404040'
set tics nomirror out scale 0.7,0.35
x(v) = v > 0 ? v : 4
set logscale x 2
set xrange [6.727171322029716:9741.9846861022907]
set xtics ('8 B' 8 0, '16 B' 16 0, '32 B' 32 0, '64 B' 64 0, '128 B' 128 0, '256 B' 256 0, '512 B' 512 0, '1 KiB' 1024 0, '2 KiB' 2048 0, '4 KiB' 4096 0, '8 KiB' 8192 0)
y(v) = v <= 0 ? 0.0792479101 : v
set logscale y
set yrange [0.0792479101:66.0904215]
set ytics ('' 0.08 1, '' 0.09 1, '0.1' 0.1 0, '0.2' 0.2 0, '' 0.3 1, '' 0.4 1, '0.5' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '1' 1 0, '2' 2 0, '' 3 1, '' 4 1, '5' 5 0, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '10' 10 0, '20' 20 0, '' 30 1, '' 40 1, '50' 50 0, '' 60 1)
set lmargin at screen 0.0930
set rmargin at screen 0.6997
set bmargin at screen 0.1274
set tmargin at screen 0.8803
set label 1 title at screen 0.0930,0.9595 left font 'Helvetica,16'
set label 2 subtitle at screen 0.0930,0.9170 left textcolor rgb '#555555'
set key at graph 1.02,1 left top Left reverse samplen 3 maxcols 1
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.8
set style fill transparent solid 0.16 noborder
set label 3 'Time per call (µs)' at screen 0.0182,graph 0.5 center rotate

set terminal svg size 989,518 font 'Helvetica,13' background 'white' noenhanced
set output 'bcast-latency'.'.svg'
set key spacing 0.92
size = 0.80
plot \
  $curve1 using (x($1)):(y($2)) with linespoints linecolor rgb '#D55E00' linewidth 1.6 dashtype solid pointtype 5 pointsize size pointinterval 1 title 'star', \
  $curve2 using (x($1)):(y($2)) with linespoints linecolor rgb '#009E73' linewidth 1.6 dashtype solid pointtype 9 pointsize size pointinterval 1 title 'knomial', \
  $curve3 using (x($1)):(y($2)) with linespoints linecolor rgb '#0072B2' linewidth 1.6 dashtype solid pointtype 7 pointsize size pointinterval 1 title 'binomial', \
  $curve4 using (x($1)):(y($2)) with linespoints linecolor rgb '#CC79A7' linewidth 1.6 dashtype solid pointtype 13 pointsize size pointinterval 1 title 'dimension-binomial', \
  $curve5 using (x($1)):(y($2)) with linespoints linecolor rgb '#56B4E9' linewidth 1.6 dashtype solid pointtype 6 pointsize size pointinterval 1 title 'dimension-ordered', \
  $curve6 using (x($1)):(y($2)) with linespoints linecolor rgb '#E69F00' linewidth 1.6 dashtype solid pointtype 11 pointsize size pointinterval 1 title 'binary', \
  $curve7 using (x($1)):(y($2)) with linespoints linecolor rgb '#D55E00' linewidth 1.6 dashtype solid pointtype 10 pointsize size pointinterval 1 title 'circulant', \
  $curve8 using (x($1)):(y($2)) with linespoints linecolor rgb '#000000' linewidth 1.6 dashtype solid pointtype 4 pointsize size pointinterval 1 title 'trees/snake.json:segment=128', \
  $curve9 using (x($1)):(y($2)) with linespoints linecolor rgb '#882255' linewidth 1.6 dashtype solid pointtype 8 pointsize size pointinterval 1 title 'snake', \
  $curve10 using (x($1)):(y($2)) with linespoints linecolor rgb '#0072B2' linewidth 1.6 dashtype solid pointtype 12 pointsize size pointinterval 1 title 'double-binary-tree'

set terminal pngcairo size 1978,1036 font 'Helvetica,13' fontscale 1.5 linewidth 2 pointscale 2 noenhanced
set output 'bcast-latency'.'.png'
set key spacing 1.15
size = 1.10
replot
unset output
