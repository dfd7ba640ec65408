import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/**
 * The Java class that "partitioner run" stands in for, for tests and benchmarks to compare with.
 * The property rules.file names a local file with a pattern, a tab and a partition number on
 * each line. Without it, the partition is the length of the key's first field.
 *
 * <p>With arguments, main runs a Streaming job that can use the class. With none, it prints the
 * path of its jar, for -libjars.
 */
public class RulesPartitioner implements Partitioner<Text, Text> {
  private final Map<String, Integer> wholes = new HashMap<>();
  private final Map<String, Integer> prefixes = new HashMap<>();
  private final TreeMap<String, Integer> ranges = new TreeMap<>();
  private int longestPrefix;
  private int rest;
  private String separator;
  private boolean byLength;

  @Override
  public void configure(JobConf job) {
    separator = job.get("stream.map.output.field.separator", "\t");
    byLength = job.get("rules.file") == null;
    if (byLength) {
      return;
    }
    try {
      // In ISO-8859-1 a character is a byte, so strings order as keys do.
      for (String line :
          Files.readAllLines(Paths.get(job.get("rules.file")), StandardCharsets.ISO_8859_1)) {
        String[] cells = line.split("\t");
        add(cells[0], Integer.parseInt(cells[1]));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(String pattern, int partition) {
    if (pattern.equals("*")) {
      rest = partition;
    } else if (pattern.startsWith(">=")) {
      ranges.put(pattern.substring(2), partition);
    } else if (pattern.endsWith("*") || pattern.matches("[0-9]+")) {
      String prefix = pattern.replace("*", "");
      prefixes.put(prefix, partition);
      longestPrefix = Math.max(longestPrefix, prefix.length());
    } else {
      wholes.put(pattern, partition);
    }
  }

  @Override
  public int getPartition(Text key, Text value, int reducers) {
    String field = new String(key.getBytes(), 0, key.getLength(), StandardCharsets.ISO_8859_1);
    int end = field.indexOf(separator);
    if (end >= 0) {
      field = field.substring(0, end);
    }
    if (byLength) {
      return field.length() % reducers;
    }
    Integer partition = wholes.get(field);
    for (int n = Math.min(longestPrefix, field.length()); partition == null && n > 0; n--) {
      partition = prefixes.get(field.substring(0, n));
    }
    if (partition != null) {
      return partition;
    }
    Map.Entry<String, Integer> range = ranges.floorEntry(field);
    return range == null ? rest : range.getValue();
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      System.exit(ToolRunner.run(new StreamJob(), args));
    }
    System.out.println(
        Paths.get(RulesPartitioner.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
  }
}
