# A compiler launcher for the tests that build the module again. It copies an object from the first build, where that
# has one of the same target and source, and otherwise runs the compiler:
#   cmake -DFIRST_BUILD=<folder> -P ReuseObject.cmake -- <compiler> <arguments>
set(command "")
set(previous "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 5 ${last})
  set(argument "${CMAKE_ARGV${index}}")
  if(previous STREQUAL "-o")
    set(object "${argument}")
  elseif(previous STREQUAL "-MF")
    set(dependencies "${argument}")
  endif()
  list(APPEND command "${argument}")
  set(previous "${argument}")
endforeach()

# A few small files are always compiled, which shows that the new build's own options work.
if(object MATCHES "CMakeFiles/CudaImageFeatures[A-Za-z]*\\.dir/.*" AND dependencies)
  set(tail "${CMAKE_MATCH_0}")
  foreach(folder src test test/core)
    set(original "${FIRST_BUILD}/${folder}/${tail}")
    if(EXISTS "${original}" AND NOT tail MATCHES "/(Probe\\.cu|Device\\.cxx|Reports\\.cxx|MemoryTest\\.cxx)")
      file(COPY_FILE "${original}" "${object}")
      # The copy is made again whenever the first build compiles its object again.
      string(REPLACE " " "\\ " original "${original}")
      file(WRITE "${dependencies}" "${object}: ${original}\n")
      return()
    endif()
  endforeach()
endif()
execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
