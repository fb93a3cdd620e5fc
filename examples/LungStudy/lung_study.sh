#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
# Measures the vessels in a CT of the lungs, and writes vessels.csv, vessels.nii.gz and vessels.png.
#
#     lung_study.sh CT [options of the run]
#
# The lungs are the large parts of what is denser than air and lighter than tissue, in Hounsfield units. The opening
# removes the skin, whose pixels are that dense too. The closing and the filling take in the vessels, and the erosion
# leaves out the lungs' own wall. Lengths are in millimetres. The thresholds are a start, and no clinical protocol.
exec itk-cuda-features resample "$@" --new-spacing 1 --as ct \
  + binary-threshold --lower -950 --upper -400 \
  + opening --radius 2 \
  + label --min-volume 200000 \
  + closing --radius 5 \
  + fill-holes \
  + erode --radius 3 --as lungs \
  + multiscale @ct --measure vesselness --sigma-min 1 --sigma-max 2 --steps 3 \
  + binary-threshold --lower 50 \
  + label --mask @lungs --min-volume 100 --sort --save vessels.nii.gz \
  + label-statistics --intensity @ct vessels.csv --preview vessels.png
