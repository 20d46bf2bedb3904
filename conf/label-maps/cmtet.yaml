# The labels of CMTET (Telugu), as the bundled model's. Its `ne` also covers places and @handles.
ne: name
univ: symbol
