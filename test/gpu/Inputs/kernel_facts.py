"""Print what the device runtime reads of each kernel, without the file's id."""

import re
import sys

with open(sys.argv[1]) as file:
    text = file.read()
attributes = dict(re.findall(r"attributes #(\d+) = (.*)", text))
text = re.sub(r"__omp_offloading_\w+?_\w+?_", "", text)
for line in text.splitlines():
    if re.match(r"define weak_odr|@\w+(_exec_mode|_environment) =", line):
        line = re.sub(r"#(\d+)", lambda found: attributes[found[1]], line)
        print(re.sub(r'@\d+|"frame-pointer"="\w+" |convergent ', "", line))
