# format: fanout-plot/1
# To draw it again, in this folder: gnuplot bcast-bandwidth.gp
reset
set encoding utf8

# Columns: x, the median, and the two ends of its 95% interval.
$curve1 << END
8 0.05 0.05 0.05
16 0.0842105263 0.0842105263 0.0842105263
32 0.158677686 0.158677686 0.158677686
64 0.254304635 0.254304635 0.254304635
128 0.397927461 0.397927461 0.397927461
256 0.540845071 0.540845071 0.540845071
512 0.903529411 0.903529411 0.903529411
1024 1.05748709 1.05748709 1.05748709
2048 1.31563169 1.31563169 1.31563169
4096 1.46634845 1.46634845 1.46634845
8192 1.67983595 1.67983595 1.67983595
END
$curve2 << END
8 0.0222222222 0.0222222222 0.0222222222
16 0.0432432432 0.0432432432 0.0432432432
32 0.06 0.06 0.06
64 0.0901408451 0.0901408451 0.0901408451
128 0.118153847 0.118153847 0.118153847
256 0.209264306 0.209264306 0.209264306
512 0.371912832 0.371912832 0.371912832
1024 0.612562312 0.612562312 0.612562312
2048 0.909548481 0.909548481 0.909548481
4096 1.19649465 1.19649465 1.19649465
8192 1.41811887 1.41811887 1.41811887
END
$curve3 << END
8 0.0222222222 0.0222222222 0.0222222222
16 0.0430493273 0.0430493273 0.0430493273
32 0.078367347 0.078367347 0.078367347
64 0.131058021 0.131058021 0.131058021
128 0.228571429 0.228571429 0.228571429
256 0.367464115 0.367464115 0.367464115
512 0.577443609 0.577443609 0.577443609
1024 0.805242462 0.805242462 0.805242462
2048 1.07884109 1.07884109 1.07884109
4096 1.19649465 1.19649465 1.19649465
8192 1.41811887 1.41811887 1.41811887
END
$curve4 << END
8 0.0786885243 0.0786885243 0.0786885243
16 0.141176471 0.141176471 0.141176471
32 0.215730338 0.215730338 0.215730338
64 0.331034483 0.331034483 0.331034483
128 0.479999999 0.479999999 0.479999999
256 0.685714286 0.685714286 0.685714286
512 0.810554089 0.810554089 0.810554089
1024 1.03087248 1.03087248 1.03087248
2048 1.15924528 1.15924528 1.15924528
4096 1.24941535 1.24941535 1.24941535
8192 1.33311635 1.33311635 1.33311635
END
$curve5 << END
8 0.0578313254 0.0578313254 0.0578313254
16 0.107865169 0.107865169 0.107865169
32 0.172972973 0.172972973 0.172972973
64 0.27826087 0.27826087 0.27826087
128 0.357209303 0.357209303 0.357209303
256 0.626938776 0.626938776 0.626938776
512 0.707834102 0.707834102 0.707834102
1024 0.86779661 0.86779661 0.86779661
2048 1.00638821 1.00638821 1.00638821
4096 1.15164011 1.15164011 1.15164011
8192 1.2430956 1.2430956 1.2430956
END
$curve6 << END
8 0.0533333333 0.0533333333 0.0533333333
16 0.098969072 0.098969072 0.098969072
32 0.162711864 0.162711864 0.162711864
64 0.250980392 0.250980392 0.250980392
128 0.378325124 0.378325124 0.378325124
256 0.52244898 0.52244898 0.52244898
512 0.714418604 0.714418604 0.714418604
1024 0.78467433 0.78467433 0.78467433
2048 0.947417115 0.947417115 0.947417115
4096 1.07931489 1.07931489 1.07931489
8192 1.20029304 1.20029304 1.20029304
END
$curve7 << END
8 0.0695652174 0.0695652174 0.0695652174
16 0.139130435 0.139130435 0.139130435
32 0.215730338 0.215730338 0.215730338
64 0.328205128 0.328205128 0.328205128
128 0.393846154 0.393846154 0.393846154
256 0.48 0.48 0.48
512 0.536125654 0.536125654 0.536125654
1024 0.563153072 0.563153072 0.563153072
2048 0.581818182 0.581818182 0.581818182
4096 0.591195574 0.591195574 0.591195574
8192 0.595132583 0.595132583 0.595132583
END
$curve8 << END
8 0.0695652174 0.0695652174 0.0695652174
16 0.139130435 0.139130435 0.139130435
32 0.215730338 0.215730338 0.215730338
64 0.328205128 0.328205128 0.328205128
128 0.393846154 0.393846154 0.393846154
256 0.48 0.48 0.48
512 0.536125654 0.536125654 0.536125654
1024 0.563153072 0.563153072 0.563153072
2048 0.581818182 0.581818182 0.581818182
4096 0.591195574 0.591195574 0.591195574
8192 0.595132583 0.595132583 0.595132583
END
$curve9 << END
8 0.0578313254 0.0578313254 0.0578313254
16 0.115662651 0.115662651 0.115662651
32 0.172972973 0.172972973 0.172972973
64 0.250980392 0.250980392 0.250980392
128 0.275268817 0.275268817 0.275268817
256 0.324050633 0.324050633 0.324050633
512 0.357209303 0.357209303 0.357209303
1024 0.378558226 0.378558226 0.378558226
2048 0.388614801 0.388614801 0.388614801
4096 0.394098783 0.394098783 0.394098783
8192 0.397187879 0.397187879 0.397187879
END
$curve10 << END
8 0.0328767124 0.0328767124 0.0328767124
16 0.0578313252 0.0578313252 0.0578313252
32 0.0864864865 0.0864864865 0.0864864865
64 0.112609971 0.112609971 0.112609971
128 0.114626865 0.114626865 0.114626865
256 0.133217693 0.133217693 0.133217693
512 0.145385707 0.145385707 0.145385707
1024 0.152456576 0.152456576 0.152456576
2048 0.156077734 0.156077734 0.156077734
4096 0.158014531 0.158014531 0.158014531
8192 0.159016499 0.159016499 0.159016499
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
y(v) = v > 0 ? v : 0.018691678857989742
set logscale y
set yrange [0.018691678857989742:1.9971286749628303]
set ytics ('' 0.02 0, '' 0.03 1, '' 0.04 1, '' 0.05 0, '' 0.06 1, '' 0.07 1, '' 0.08 1, '' 0.09 1, '' 0.1 0, '' 0.2 0, '' 0.3 1, '' 0.4 1, '' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0)

set terminal svg size 944,503 background 'white' font 'Helvetica,13' noenhanced
set output 'bcast-bandwidth'.'.svg'
set style line 1 linecolor rgb '#D55E00' linewidth 1.20 dashtype (4,8) pointtype 11 pointsize 0.80
set style line 2 linecolor rgb '#000000' linewidth 1.20 dashtype (20,5) pointtype 1 pointsize 0.80
set style line 3 linecolor rgb '#882255' linewidth 1.20 dashtype (5,4,2,4) pointtype 3 pointsize 0.80
set style line 4 linecolor rgb '#0072B2' linewidth 1.20 dashtype solid pointtype 13 pointsize 0.80
set style line 5 linecolor rgb '#E69F00' linewidth 1.20 dashtype (5,5) pointtype 2 pointsize 0.80
set style line 6 linecolor rgb '#56B4E9' linewidth 1.20 dashtype (10,4,2,4,2,4) pointtype 10 pointsize 0.80
set style line 7 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 0.80
set style line 8 linecolor rgb '#CC79A7' linewidth 1.20 dashtype (10,4,2,4) pointtype 12 pointsize 0.80
set style line 9 linecolor rgb '#009E73' linewidth 1.20 dashtype (2,4) pointtype 8 pointsize 0.80
set style line 10 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 0.80
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 0.80
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'bcast on 16 PEs: emulated bandwidth' at screen 0.0138,0.9543 left font 'Helvetica,15.99' front
set label 'epiphany-emu, parallella, root 0' at screen 0.0138,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.3942,0.0420 center front
set label 'Emulated bandwidth (GB/s)' at screen 0.0224,0.4918 center rotate front
set arrow from screen 0.7266,0.8627 to screen 0.7624,0.8627 nohead front linestyle 1
set label '' at screen 0.7445,0.8627 point linestyle 1 front
set label 'double-binary-tree' at screen 0.7680,0.8627 left front
set arrow from screen 0.7266,0.8304 to screen 0.7624,0.8304 nohead front linestyle 2
set label '' at screen 0.7445,0.8304 point linestyle 2 front
set label 'trees/snake.json:segment=128' at screen 0.7680,0.8304 left front
set arrow from screen 0.7266,0.7981 to screen 0.7624,0.7981 nohead front linestyle 3
set label '' at screen 0.7445,0.7981 point linestyle 3 front
set label 'snake' at screen 0.7680,0.7981 left front
set arrow from screen 0.7266,0.7658 to screen 0.7624,0.7658 nohead front linestyle 4
set label '' at screen 0.7445,0.7658 point linestyle 4 front
set label 'circulant' at screen 0.7680,0.7658 left front
set arrow from screen 0.7266,0.7335 to screen 0.7624,0.7335 nohead front linestyle 5
set label '' at screen 0.7445,0.7335 point linestyle 5 front
set label 'binary' at screen 0.7680,0.7335 left front
set arrow from screen 0.7266,0.7012 to screen 0.7624,0.7012 nohead front linestyle 6
set label '' at screen 0.7445,0.7012 point linestyle 6 front
set label 'dimension-ordered' at screen 0.7680,0.7012 left front
set arrow from screen 0.7266,0.6689 to screen 0.7624,0.6689 nohead front linestyle 7
set label '' at screen 0.7445,0.6689 point linestyle 7 front
set label 'binomial' at screen 0.7680,0.6689 left front
set arrow from screen 0.7266,0.6366 to screen 0.7624,0.6366 nohead front linestyle 8
set label '' at screen 0.7445,0.6366 point linestyle 8 front
set label 'dimension-binomial' at screen 0.7680,0.6366 left front
set arrow from screen 0.7266,0.6042 to screen 0.7624,0.6042 nohead front linestyle 9
set label '' at screen 0.7445,0.6042 point linestyle 9 front
set label 'knomial' at screen 0.7680,0.6042 left front
set arrow from screen 0.7266,0.5719 to screen 0.7624,0.5719 nohead front linestyle 10
set label '' at screen 0.7445,0.5719 point linestyle 10 front
set label 'star' at screen 0.7680,0.5719 left front
set lmargin at screen 0.0730
set rmargin at screen 0.7155
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.02' at screen 0.0647,0.1159 right front
set label '0.05' at screen 0.0647,0.2677 right front
set label '0.1' at screen 0.0647,0.3826 right front
set label '0.2' at screen 0.0647,0.4975 right front
set label '0.5' at screen 0.0647,0.6493 right front
set label '1' at screen 0.0647,0.7642 right front
set label '8 B' at screen 0.0912,0.0762 center front
set label '16 B' at screen 0.1518,0.0762 center front
set label '32 B' at screen 0.2124,0.0762 center front
set label '64 B' at screen 0.2730,0.0762 center front
set label '128 B' at screen 0.3336,0.0762 center front
set label '256 B' at screen 0.3942,0.0762 center front
set label '512 B' at screen 0.4549,0.0762 center front
set label '1 KiB' at screen 0.5155,0.0762 center front
set label '2 KiB' at screen 0.5761,0.0762 center front
set label '4 KiB' at screen 0.6367,0.0762 center front
set label '8 KiB' at screen 0.6973,0.0762 center front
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
set output 'bcast-bandwidth'.'.png'
set style line 1 linecolor rgb '#D55E00' linewidth 1.20 dashtype (4,8) pointtype 11 pointsize 1.26
set style line 2 linecolor rgb '#000000' linewidth 1.20 dashtype (20,5) pointtype 1 pointsize 1.26
set style line 3 linecolor rgb '#882255' linewidth 1.20 dashtype (5,4,2,4) pointtype 3 pointsize 1.26
set style line 4 linecolor rgb '#0072B2' linewidth 1.20 dashtype solid pointtype 13 pointsize 1.26
set style line 5 linecolor rgb '#E69F00' linewidth 1.20 dashtype (5,5) pointtype 2 pointsize 1.26
set style line 6 linecolor rgb '#56B4E9' linewidth 1.20 dashtype (10,4,2,4,2,4) pointtype 10 pointsize 1.26
set style line 7 linecolor rgb '#D55E00' linewidth 1.20 dashtype solid pointtype 6 pointsize 1.26
set style line 8 linecolor rgb '#CC79A7' linewidth 1.20 dashtype (10,4,2,4) pointtype 12 pointsize 1.26
set style line 9 linecolor rgb '#009E73' linewidth 1.20 dashtype (2,4) pointtype 8 pointsize 1.26
set style line 10 linecolor rgb '#0072B2' linewidth 1.20 dashtype (10,5) pointtype 4 pointsize 1.26
set style line 41 linecolor rgb '#A0A0A0' linewidth 1.80 dashtype (14,8) pointtype 1 pointsize 1.26
set border linewidth 1.00
set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.80
set multiplot
set label 'bcast on 16 PEs: emulated bandwidth' at screen 0.0138,0.9543 left font 'Helvetica,15.99' front
set label 'epiphany-emu, parallella, root 0' at screen 0.0138,0.9183 left textcolor rgb '#555555' front
set label 'Message size' at screen 0.3942,0.0420 center front
set label 'Emulated bandwidth (GB/s)' at screen 0.0224,0.4918 center rotate front
set arrow from screen 0.7266,0.8627 to screen 0.7624,0.8627 nohead front linestyle 1
set label '' at screen 0.7445,0.8627 point linestyle 1 front
set label 'double-binary-tree' at screen 0.7680,0.8627 left front
set arrow from screen 0.7266,0.8304 to screen 0.7624,0.8304 nohead front linestyle 2
set label '' at screen 0.7445,0.8304 point linestyle 2 front
set label 'trees/snake.json:segment=128' at screen 0.7680,0.8304 left front
set arrow from screen 0.7266,0.7981 to screen 0.7624,0.7981 nohead front linestyle 3
set label '' at screen 0.7445,0.7981 point linestyle 3 front
set label 'snake' at screen 0.7680,0.7981 left front
set arrow from screen 0.7266,0.7658 to screen 0.7624,0.7658 nohead front linestyle 4
set label '' at screen 0.7445,0.7658 point linestyle 4 front
set label 'circulant' at screen 0.7680,0.7658 left front
set arrow from screen 0.7266,0.7335 to screen 0.7624,0.7335 nohead front linestyle 5
set label '' at screen 0.7445,0.7335 point linestyle 5 front
set label 'binary' at screen 0.7680,0.7335 left front
set arrow from screen 0.7266,0.7012 to screen 0.7624,0.7012 nohead front linestyle 6
set label '' at screen 0.7445,0.7012 point linestyle 6 front
set label 'dimension-ordered' at screen 0.7680,0.7012 left front
set arrow from screen 0.7266,0.6689 to screen 0.7624,0.6689 nohead front linestyle 7
set label '' at screen 0.7445,0.6689 point linestyle 7 front
set label 'binomial' at screen 0.7680,0.6689 left front
set arrow from screen 0.7266,0.6366 to screen 0.7624,0.6366 nohead front linestyle 8
set label '' at screen 0.7445,0.6366 point linestyle 8 front
set label 'dimension-binomial' at screen 0.7680,0.6366 left front
set arrow from screen 0.7266,0.6042 to screen 0.7624,0.6042 nohead front linestyle 9
set label '' at screen 0.7445,0.6042 point linestyle 9 front
set label 'knomial' at screen 0.7680,0.6042 left front
set arrow from screen 0.7266,0.5719 to screen 0.7624,0.5719 nohead front linestyle 10
set label '' at screen 0.7445,0.5719 point linestyle 10 front
set label 'star' at screen 0.7680,0.5719 left front
set lmargin at screen 0.0730
set rmargin at screen 0.7155
set tmargin at screen 0.8789
set bmargin at screen 0.1047
set label '0.02' at screen 0.0647,0.1159 right front
set label '0.05' at screen 0.0647,0.2677 right front
set label '0.1' at screen 0.0647,0.3826 right front
set label '0.2' at screen 0.0647,0.4975 right front
set label '0.5' at screen 0.0647,0.6493 right front
set label '1' at screen 0.0647,0.7642 right front
set label '8 B' at screen 0.0912,0.0762 center front
set label '16 B' at screen 0.1518,0.0762 center front
set label '32 B' at screen 0.2124,0.0762 center front
set label '64 B' at screen 0.2730,0.0762 center front
set label '128 B' at screen 0.3336,0.0762 center front
set label '256 B' at screen 0.3942,0.0762 center front
set label '512 B' at screen 0.4549,0.0762 center front
set label '1 KiB' at screen 0.5155,0.0762 center front
set label '2 KiB' at screen 0.5761,0.0762 center front
set label '4 KiB' at screen 0.6367,0.0762 center front
set label '8 KiB' at screen 0.6973,0.0762 center front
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
