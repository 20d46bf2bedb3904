# The labels of L3Cube-HingLID and L3Cube-MeLID, as the bundled model's.
hi: hi
en: en
mar: mr
eng: en
oth: other
