import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs "hadoop fs" commands one after another in one JVM. A line of stdin is a command: its own
 * stdin and then its arguments, URL-encoded and joined by spaces. The answer is a line of JSON with
 * the exit status, stdout and stderr. The extra command "tree" prints every path with its checksum.
 */
public class FsBatch {
  public static void main(String[] unused) throws Exception {
    PrintStream answers = System.out;
    BufferedReader commands =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Configuration conf = new Configuration();
    // With one node, an append finds no other to move its last block to.
    conf.setBoolean("dfs.client.block.write.replace-datanode-on-failure.enable", false);
    Base64.Encoder base64 = Base64.getEncoder();
    for (String command; (command = commands.readLine()) != null; ) {
      String[] words = command.split(" ", -1);
      for (int i = 0; i < words.length; i++) {
        words[i] = URLDecoder.decode(words[i], "UTF-8");
      }
      ByteArrayOutputStream stdout = new ByteArrayOutputStream();
      ByteArrayOutputStream stderr = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream(words[0].getBytes(StandardCharsets.UTF_8)));
      System.setOut(new PrintStream(stdout, true, "UTF-8"));
      System.setErr(new PrintStream(stderr, true, "UTF-8"));
      int status = run(new Configuration(conf), Arrays.copyOfRange(words, 1, words.length));
      answers.printf(
          "{\"Status\": %d, \"Stdout\": \"%s\", \"Stderr\": \"%s\"}%n",
          status & 0xff,
          base64.encodeToString(stdout.toByteArray()),
          base64.encodeToString(stderr.toByteArray()));
    }
    System.exit(0);
  }

  private static int run(Configuration conf, String[] args) throws Exception {
    if (!args[0].equals("tree")) {
      return ToolRunner.run(conf, new FsShell(), args);
    }
    printTree(FileSystem.get(conf), new Path("/"));
    return 0;
  }

  private static void printTree(FileSystem fs, Path folder) throws IOException {
    for (FileStatus entry : fs.listStatus(folder)) {
      String name = entry.getPath().toUri().getPath();
      if (entry.isDirectory()) {
        System.out.println(name + "/");
        printTree(fs, entry.getPath());
        continue;
      }
      CRC32 checksum = new CRC32();
      try (InputStream contents = fs.open(entry.getPath())) {
        checksum.update(contents.readAllBytes());
      }
      System.out.println(name + " " + checksum.getValue());
    }
  }
}
