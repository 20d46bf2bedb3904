# The labels of ICON 2016 (Hindi, Bengali), as the bundled model's.
ne: name
acro: name
univ: symbol
undef: other
en+bn_suffix: mixed
ne+bn_suffix: mixed
ne+en_suffix: name
