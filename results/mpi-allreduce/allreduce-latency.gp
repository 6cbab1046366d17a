# format: fanout-plot/1
# To draw it again, in this folder: gnuplot allreduce-latency.gp
reset
set encoding utf8

# Columns: x, the median, and the two ends of its 95% interval.
$curve1 << END
8 0.949 0.756127125 1.23
64 1.056 0.858 1.13897835
512 1.771 1.386 1.96298752
4096 4.186 3.355 4.785
32768 21.849 17.86 24.8494539
262144 74.343 65.969 79.0278395
2097152 799.344 712.19486 908.939
END
$curve2 << END
8 0.277 0.25 0.302265974
64 0.298 0.27547456 0.365
512 0.484 0.434 0.525982963
4096 1.179 1.089 1.354
32768 5.469 4.718 5.89706607
262144 39.695 38.976102 41.301
2097152 320.184 287.382 334.362872
END
$curve3 << END
8 0.274 0.205 0.307709777
64 0.327 0.293 0.357
512 0.468 0.430760713 0.52
4096 1.096 1.01392321 1.36
32768 5.384 4.806 5.82
262144 33.942 31.89 35.0073403
2097152 294.013 284.284849 312.475
END
$curve4 << END
8 0.322 0.305414635 0.362970878
64 0.395 0.364989036 0.444
512 0.585 0.512165304 0.714
4096 1.534 1.35053967 1.924
32768 5.366 5.09835664 5.89
262144 34.347 32.4907184 37.688
2097152 291.124 275.547434 315.18
END
$curve5 << END
8 0.358 0.324 0.376317359
64 0.368 0.337167562 0.441
512 0.606 0.535960852 0.726
4096 1.556 1.306 1.868
32768 5.588 5.12161206 5.981
262144 33.831 32.3548136 38.031
2097152 288.44 272.922 305.19
END

set border 3 linecolor rgb '#404040'
set tics nomirror out scale 0.7,0.35
set tics scale 0.5,0.25
unset key
set style fill transparent solid 0.16 noborder
x(v) = v > 0 ? v : 5.5021672725589745
set logscale x
set xrange [5.5021672725589745:3049201.3726433222]
set xtics ('' 8 0, '' 64 0, '' 512 0, '' 4096 0, '' 32768 0, '' 262144 0, '' 2097152 0)
y(v) = v > 0 ? v : 0.14651518101087307
set logscale y
set yrange [0.14651518101087307:1271.762377894288]
set ytics ('' 0.2 0, '' 0.3 1, '' 0.4 1, '' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 0, '' 3 1, '' 4 1, '' 5 0, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 0, '' 30 1, '' 40 1, '' 50 0, '' 60 1, '' 70 1, '' 80 1, '' 90 1, '' 100 0, '' 200 0, '' 300 1, '' 400 1, '' 500 0, '' 600 1, '' 700 1, '' 800 1, '' 900 1, '' 1000 0)

set terminal pngcairo size 1722,1006 fontscale 1.5 linewidth 2 pointscale 2 dashlength 1.5 font 'Helvetica,13' noenhanced
set output 'allreduce-latency'.'.png'
set style line 1 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 1.26
set style line 2 linecolor rgb '#009E73' linewidth 1.20 dashtype (2,4) pointtype 8 pointsize 1.26
set style line 3 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 1.26
set style line 4 linecolor rgb '#E69F00' linewidth 1.20 dashtype (5,5) pointtype 2 pointsize 1.26
set style line 5 linecolor rgb '#CC79A7' linewidth 1.20 dashtype (10,4,2,4) pointtype 12 pointsize 1.26
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 1.26
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'allreduce (double sum) on 2 PEs: measured time' at screen 0.0151,0.9543 left font 'Helvetica,15.99' front
set label 'mpi, transport auto, cluster; medians with 95% intervals' at screen 0.0151,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.4335,0.0420 center front
set label 'Time per call (µs)' at screen 0.0245,0.4918 center rotate front
set arrow from screen 0.7969,0.8627 to screen 0.8362,0.8627 nohead front linestyle 1
set label '' at screen 0.8166,0.8627 point linestyle 1 front
set label 'native' at screen 0.8422,0.8627 left front
set arrow from screen 0.7969,0.8304 to screen 0.8362,0.8304 nohead front linestyle 2
set label '' at screen 0.8166,0.8304 point linestyle 2 front
set label 'recursive-doubling' at screen 0.8422,0.8304 left front
set arrow from screen 0.7969,0.7981 to screen 0.8362,0.7981 nohead front linestyle 3
set label '' at screen 0.8166,0.7981 point linestyle 3 front
set label 'auto' at screen 0.8422,0.7981 left front
set arrow from screen 0.7969,0.7658 to screen 0.8362,0.7658 nohead front linestyle 4
set label '' at screen 0.8166,0.7658 point linestyle 4 front
set label 'ring' at screen 0.8422,0.7658 left front
set arrow from screen 0.7969,0.7335 to screen 0.8362,0.7335 nohead front linestyle 5
set label '' at screen 0.8166,0.7335 point linestyle 5 front
set label 'rabenseifner' at screen 0.8422,0.7335 left front
set lmargin at screen 0.0847
set rmargin at screen 0.7824
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.2' at screen 0.0756,0.1312 right front
set label '0.5' at screen 0.0756,0.2095 right front
set label '1' at screen 0.0756,0.2686 right front
set label '2' at screen 0.0756,0.3278 right front
set label '5' at screen 0.0756,0.4060 right front
set label '10' at screen 0.0756,0.4652 right front
set label '20' at screen 0.0756,0.5244 right front
set label '50' at screen 0.0756,0.6026 right front
set label '100' at screen 0.0756,0.6618 right front
set label '200' at screen 0.0756,0.7209 right front
set label '500' at screen 0.0756,0.7992 right front
set label '1000' at screen 0.0756,0.8583 right front
set label '8 B' at screen 0.1044,0.0762 center front
set label '64 B' at screen 0.2141,0.0762 center front
set label '512 B' at screen 0.3238,0.0762 center front
set label '4 KiB' at screen 0.4335,0.0762 center front
set label '32 KiB' at screen 0.5432,0.0762 center front
set label '256 KiB' at screen 0.6529,0.0762 center front
set label '2 MiB' at screen 0.7626,0.0762 center front
plot NaN, \
  $curve1 using (x($1)):(y($3)):(y($4)) with filledcurves linecolor rgb '#D55E00', \
  $curve2 using (x($1)):(y($3)):(y($4)) with filledcurves linecolor rgb '#009E73', \
  $curve3 using (x($1)):(y($3)):(y($4)) with filledcurves linecolor rgb '#0072B2', \
  $curve4 using (x($1)):(y($3)):(y($4)) with filledcurves linecolor rgb '#E69F00', \
  $curve5 using (x($1)):(y($3)):(y($4)) with filledcurves linecolor rgb '#CC79A7', \
  $curve1 using (x($1)):(y($2)) with linespoints linestyle 1 pointinterval 1, \
  $curve2 using (x($1)):(y($2)) with linespoints linestyle 2 pointinterval 1, \
  $curve3 using (x($1)):(y($2)) with linespoints linestyle 3 pointinterval 1, \
  $curve4 using (x($1)):(y($2)) with linespoints linestyle 4 pointinterval 1, \
  $curve5 using (x($1)):(y($2)) with linespoints linestyle 5 pointinterval 1
unset label
unset multiplot
unset arrow
unset object
unset output
