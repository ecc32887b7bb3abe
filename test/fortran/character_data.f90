! Fixed-length, assumed-length and array character data are mapped with their full byte length.
program character_data
  implicit none
  character(len=6) :: word, names(4)
  word = 'planet'
  names = ['aaaaaa', 'bbbbbb', 'cccccc', 'dddddd']
  call stamp(word)
  if (word /= 'planeT') error stop 1
  !$omp target map(to: word) map(tofrom: names)
  names(2)(1:1) = word(6:6)
  names(3)(6:6) = names(2)(6:6)
  word(1:1) = '#'
  !$omp end target
  if (any(names /= ['aaaaaa', 'Tbbbbb', 'cccccb', 'dddddd'])) error stop 2
  if (word /= 'planeT') error stop 3
  print '(a)', 'PASS'
contains
  subroutine stamp(s)
    character(len=*) :: s
    !$omp target map(tofrom: s)
    s(len(s):len(s)) = 'T'
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
